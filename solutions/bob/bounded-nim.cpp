// Expected verdict: WA. An int cannot hold 2^31, so the stream fails there.
#include <iostream>
using namespace std;

int main() {
    int t = 0, n = 0, stones = 0, most = 0;
    cin >> t;
    while (t--) {
        cin >> n;
        long long sg = 0;
        for (int i = 0; i < n; i++) {
            cin >> stones >> most;
            sg ^= stones % (most + 1LL);
        }
        cout << (sg ? "Win" : "Lose") << endl;
    }
}
