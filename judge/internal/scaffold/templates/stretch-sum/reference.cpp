// The reference gives the answers, and must be right and within the limits.
//
// The best stretch that ends on a day is that day alone, or continues the best
// one that ends the day before.
#include <bits/stdc++.h>
using namespace std;

long long best_stretch(const vector<long long>& a) {
    long long best = a[0], ending = 0;
    for (long long profit : a) {
        ending = max(profit, ending + profit);
        best = max(best, ending);
    }
    return best;
}
