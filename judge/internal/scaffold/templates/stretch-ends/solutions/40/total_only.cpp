//if groups
// A label can be a score. This one finds the total, but not the stretch.
#include <bits/stdc++.h>
using namespace std;

tuple<long long, int, int> best_stretch(const vector<long long>& a) {
    long long best = a[0], ending = 0;
    for (long long profit : a) {
        ending = max(profit, ending + profit);
        best = max(best, ending);
    }
    return {best, 0, 0};
}
//end
