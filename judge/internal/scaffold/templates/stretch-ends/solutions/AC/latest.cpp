// A solution's folder is its label, which 'judge verify' holds it to. This one
// prints the last of the best stretches, where the reference prints the first.
#include <bits/stdc++.h>
using namespace std;

tuple<long long, int, int> best_stretch(const vector<long long>& a) {
    long long best = a[0], ending = 0;
    int first = 0, last = 0, start = 0;
    for (int day = 0; day < (int)a.size(); day++) {
        if (ending <= 0) ending = 0, start = day;
        ending += a[day];
        if (ending >= best) best = ending, first = start, last = day;
    }
    return {best, first, last};
}
