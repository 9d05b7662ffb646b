//if function
// The driver is built with every submission, and calls its function.
#include <bits/stdc++.h>
using namespace std;

long long best_stretch(const vector<long long>& a);

//end
int main() {
    //if files
    if (!freopen("input.txt", "r", stdin) || !freopen("output.txt", "w", stdout)) return 1;
    //end
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    vector<long long> a(n);
    for (long long& profit : a) cin >> profit;
    //if !checker
    cout << best_stretch(a) << "\n";
    //end
    //if checker
    auto [best, first, last] = best_stretch(a);
    cout << best << "\n" << first + 1 << " " << last + 1 << "\n";
    //end
}
