// The checker judges an output where several are right. It is called as
//
//if !icpc
//   checker INPUT OUTPUT ANSWER
//end
//if icpc
//   checker INPUT ANSWER FEEDBACK/ < OUTPUT
//end
#include <bits/stdc++.h>
using namespace std;

//if !icpc
// The exit statuses. Broken says that the problem is at fault: a JE.
const int accepted = 0, rejected = 1, broken = 3;

[[noreturn]] void finish(int status, const string& reason) {
    cerr << reason << "\n";
    exit(status);
}
//end
//if icpc
// The exit statuses. Any but the first two says that the problem is at fault: a JE.
const int accepted = 42, rejected = 43, broken = 1;
string feedback;

[[noreturn]] void finish(int status, const string& reason) {
    ofstream(feedback + "/judgemessage.txt") << reason << "\n";
    exit(status);
}
//end

int main(int, char* argv[]) {
    //if icpc
    feedback = argv[3];
    //end
    //if !icpc
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);
    //end
    //if icpc
    ifstream input(argv[1]), answer(argv[2]);
    istream& output = cin;
    //end
    int n = 0;
    input >> n;
    vector<long long> a(n);
    for (long long& profit : a) input >> profit;
    long long best;
    if (!input || !(answer >> best)) finish(broken, "cannot read the test");

    // Trust nothing in the output: check each read, and each number before use.
    long long total, first, last;
    string extra;
    if (!(output >> total >> first >> last) || output >> extra) finish(rejected, "expected three integers");
    if (first < 1 || first > last || last > n) finish(rejected, "the days are not a stretch");
    long long actual = accumulate(a.begin() + first - 1, a.begin() + last, 0LL);

    string made = "the days make " + to_string(actual);
    if (actual > best) finish(broken, made + ", which beats the answer");
    if (total != best) finish(rejected, "the largest total is " + to_string(best));
    //if !groups
    if (actual != best) finish(rejected, made);
    //end
    //if groups !icpc
    if (actual != best) finish(7, "points 0.4 " + made);  // a share of the test
    //end
    //if groups icpc
    if (actual != best) ofstream(feedback + "/score_multiplier.txt") << "0.4\n";  // a share of the test
    //end
    finish(accepted, made);
}
