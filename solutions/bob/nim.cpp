// Expected verdict: AC.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int t;
    cin >> t;
    while (t--) {
        int m;
        cin >> m;
        vector<int> a(m);
        for (int &x : a) cin >> x;
        cout << (accumulate(a.begin(), a.end(), 0, bit_xor<int>()) ? "PIAOYI" : "HRDV") << '\n';
    }
}
