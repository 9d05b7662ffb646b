// Wrong on purpose: it takes the best single day.
#include <bits/stdc++.h>
using namespace std;

tuple<long long, int, int> best_stretch(const vector<long long>& a) {
    int day = max_element(a.begin(), a.end()) - a.begin();
    return {a[day], day, day};
}
