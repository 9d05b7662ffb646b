// The brute force is slow and plainly right. 'judge verify' compares it with the
// reference on small inputs.
#include <bits/stdc++.h>
using namespace std;

tuple<long long, int, int> best_stretch(const vector<long long>& a) {
    tuple<long long, int, int> best{a[0], 0, 0};
    for (int first = 0; first < (int)a.size(); first++)
        for (int last = first; last < (int)a.size(); last++)
            best = max(best, {accumulate(&a[first], &a[last] + 1, 0LL), first, last});
    return best;
}
