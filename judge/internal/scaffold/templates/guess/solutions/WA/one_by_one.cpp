// A solution's folder is its label, which 'judge verify' holds it to. This one
// counts up from 1, and runs out of guesses in the large tests.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    for (int guess = 1; guess <= n; guess++) {
        cout << guess << endl;
        string reply;
        if (!(cin >> reply) || reply != "higher") break;
    }
}
