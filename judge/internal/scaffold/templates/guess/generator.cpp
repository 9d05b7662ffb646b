// The generator prints one input. Its first argument is the seed, and the same
// arguments must always give the same input.
//
//   generator SEED [N [SECRET]]
#include <bits/stdc++.h>
using namespace std;

int main(int argc, char* argv[]) {
    auto argument = [&](int place, long long otherwise) { return place < argc ? stoll(argv[place]) : otherwise; };
    mt19937_64 random(argument(1, 1));
    // Unlike uniform_int_distribution, this gives the same numbers with every compiler.
    auto between = [&](long long low, long long high) { return low + (long long)(random() % (high - low + 1)); };

    // 'judge stress' may give only a seed, and small inputs serve it best.
    long long n = argument(2, between(1, 20));
    cout << n << " " << argument(3, between(1, n)) << "\n";
}
