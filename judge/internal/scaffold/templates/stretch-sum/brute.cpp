// The brute force is slow and plainly right. 'judge verify' compares it with the
// reference on small inputs.
#include <bits/stdc++.h>
using namespace std;

long long best_stretch(const vector<long long>& a) {
    long long best = a[0];
    for (auto first = a.begin(); first != a.end(); first++)
        for (auto last = first; last != a.end(); last++)
            best = max(best, accumulate(first, last + 1, 0LL));
    return best;
}
