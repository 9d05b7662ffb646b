//if validator
// The validator reads one input, and checks what the input format in problem.toml
// cannot state. If the input is not valid, it says why on standard error.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n = 0;
    cin >> n;
    for (int day = 1; day <= n; day++) {
        long long profit;
        if (!(cin >> profit) || profit == 0) {
            cerr << "the profit of day " << day << " is missing or 0\n";
            return 1;
        }
    }
    //if icpc
    return 42;  // valid, in the ICPC convention
    //end
}
//end
