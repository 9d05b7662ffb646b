// Expected verdict: WA. Collects the moves in a set, which sorts them and drops the repeated one.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <set>
#include <utility>

std::set<std::pair<int, int>> moves;

// 如果 (x, y) 是必败局面，就记下来
void consider(int x, int y) {
    if (x > y) std::swap(x, y);
    if (static_cast<int>((y - x) * (std::sqrt(5.0) + 1) / 2) == x) moves.insert({x, y});
}

int main() {
    int a, b;
    while (std::scanf("%d%d", &a, &b) == 2 && a + b > 0) {
        moves.clear();
        for (int i = 1; i <= std::min(a, b); i++) consider(a - i, b - i);
        for (int i = 1; i <= a; i++) consider(a - i, b);
        for (int i = 1; i <= b; i++) consider(a, b - i);
        std::puts(moves.empty() ? "0" : "1");
        for (const auto &move : moves) std::printf("%d %d\n", move.first, move.second);
    }
}
