//if !checker
// The brute force is plainly right, where it has guesses enough. 'judge verify'
// tries it on small inputs.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    for (int guess = n; guess >= 1; guess--) {
        cout << guess << endl;
        string reply;
        if (!(cin >> reply) || reply != "lower") break;
    }
}
//end
