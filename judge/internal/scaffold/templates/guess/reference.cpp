// The reference must be right and within the limits. Each of its guesses halves
// the numbers that are left.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int low = 1, high;
    cin >> high;
    while (low <= high) {
        int guess = (low + high) / 2;
        cout << guess << endl;  // endl flushes
        string reply;
        cin >> reply;
        if (reply == "higher") low = guess + 1;
        else if (reply == "lower") high = guess - 1;
        else break;
    }
}
