// A solution's folder is its label, which 'judge verify' holds it to. This one
// tries every stretch, and is too slow for the large tests.
#include <bits/stdc++.h>
using namespace std;

long long best_stretch(const vector<long long>& a) {
    long long best = a[0];
    for (size_t first = 0; first < a.size(); first++) {
        long long total = 0;
        for (size_t last = first; last < a.size(); last++) {
            total += a[last];
            best = max(best, total);
        }
    }
    return best;
}
