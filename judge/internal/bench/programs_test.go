package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// The class's problem: given n numbers, print each different one, in order, with
// how often it occurs. OWN stands for what makes one student's source and
// executable differ from another's.
var tallies = map[string]string{
	".c": `#include <stdio.h>
#include <stdlib.h>
static long long a[1000 + OWN];
static int compare(const void *x, const void *y) {
    long long p = *(const long long *)x, q = *(const long long *)y;
    return (p > q) - (p < q);
}
int main(void) {
    int n;
    if (scanf("%d", &n) != 1 || n > 1000 + OWN) return 1;
    for (int i = 0; i < n; i++) scanf("%lld", &a[i]);
    qsort(a, n, sizeof *a, compare);
    for (int i = 0, j = 0; i < n; i = j) {
        while (j < n && a[j] == a[i]) j++;
        printf("%lld %d\n", a[i], j - i);
    }
}
`,
	".cpp":         "#include <bits/stdc++.h>\n" + cppTally,
	"-headers.cpp": "#include <iostream>\n#include <algorithm>\n#include <map>\n#include <vector>\n" + cppTally,
	".java": `import java.util.*;

public class tally {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        if (n > 1000 + OWN) return;
        Map<Long, Integer> times = new TreeMap<>();
        for (int i = 0; i < n; i++) times.merge(in.nextLong(), 1, Integer::sum);
        for (var entry : times.entrySet()) System.out.println(entry.getKey() + " " + entry.getValue());
    }
}
`,
	".go": `package main

import (
	"bufio"
	"fmt"
	"os"
	"sort"
)

func main() {
	in, out := bufio.NewReaderSize(os.Stdin, 4096+OWN), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var n int
	fmt.Fscan(in, &n)
	a := make([]int, n)
	for i := range a {
		fmt.Fscan(in, &a[i])
	}
	sort.Ints(a)
	for i, j := 0, 0; i < n; i = j {
		for j < n && a[j] == a[i] {
			j++
		}
		fmt.Fprintln(out, a[i], j-i)
	}
}
`,
	".py": `from collections import Counter
assert int(input()) <= 1000 + OWN
for x, count in sorted(Counter(map(int, input().split())).items()):
    print(x, count)
`,
}

const cppTally = `using namespace std;
int main() {
    ios::sync_with_stdio(false);
    int n;
    if (!(cin >> n) || n > 1000 + OWN) return 1;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    map<long long, int> times;
    for (auto x : a) times[x]++;
    for (auto [x, count] : times) cout << x << ' ' << count << '\n';
}
`

// addTallyTests writes the problem, with that many different tests.
func (s *site) addTallyTests(count int) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		numbers := []int{1000 + i}
		for range 8 {
			numbers = append(numbers, random.IntN(6))
		}
		input, answer := fmt.Sprintf("%d\n%s\n", len(numbers), strings.Trim(fmt.Sprint(numbers), "[]")), ""
		slices.Sort(numbers)
		for first, last := 0, 0; first < len(numbers); first = last {
			for last < len(numbers) && numbers[last] == numbers[first] {
				last++
			}
			answer += fmt.Sprintln(numbers[first], last-first)
		}
		s.write(fmt.Sprintf("problems/tally/tests/%d.in", i), input)
		s.write(fmt.Sprintf("problems/tally/tests/%d.ans", i), answer)
	}
}

func tally(extension string, own int) string {
	return strings.ReplaceAll(tallies[extension], "OWN", strconv.Itoa(own))
}

// addStudents writes a different right solution for each, in the languages by turns.
func (s *site) addStudents(count int, extensions ...string) {
	for i := range count {
		extension := extensions[i%len(extensions)]
		s.write(fmt.Sprintf("solutions/s%d/tally%s", i, extension), tally(extension, i))
	}
}
