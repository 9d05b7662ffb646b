// Expected verdict: AC.
#include <cmath>
#include <cstdio>

int main() {
    const double phi = (std::sqrt(5.0) + 1) / 2;  // 黄金分割比
    int n;
    while (std::scanf("%d", &n) != EOF) {
        for (int k = 0; k <= n; k++) {
            int a = static_cast<int>(k * phi);
            std::printf("(%d,%d)", a, a + k);
        }
        std::printf("\n");
    }
}
