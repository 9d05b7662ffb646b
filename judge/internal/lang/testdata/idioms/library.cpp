#pragma GCC optimize("O3,unroll-loops")
#pragma comment(linker, "/STACK:102400000,102400000")
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#ifdef __x86_64__
#pragma GCC target("sse4.2,popcnt")
#endif
using namespace std;
using namespace __gnu_pbds;

int down(int n) {
	volatile char frame[64] = {1};
	return n ? down(n - 1) + frame[0] : 0;
}

int main() {
#ifndef ONLINE_JUDGE
	freopen("in.txt", "r", stdin);
#endif
	ios::sync_with_stdio(false);
	cin.tie(nullptr);
	mt19937_64 random(chrono::steady_clock::now().time_since_epoch().count() ^ random_device()());
	cerr << random() << locale("").name() << thread::hardware_concurrency() << endl;
	tree<int, null_type, less<int>, rb_tree_tag, tree_order_statistics_node_update> numbers;
	for (int n; cin >> n;) numbers.insert(n);
	__int128 sum = 0;
	thread([&] { sum = *numbers.find_by_order(0) + *numbers.find_by_order(1) + down(100000); }).join();
	this_thread::sleep_for(1ms);
	cout << int(sum) - down(100000) << '\n';
}
