// Wrong on purpose: it allows a stretch of no days, so it never prints a loss.
#include <bits/stdc++.h>
using namespace std;

long long best_stretch(const vector<long long>& a) {
    long long best = 0, ending = 0;
    for (long long profit : a) {
        ending = max(0LL, ending + profit);
        best = max(best, ending);
    }
    return best;
}
