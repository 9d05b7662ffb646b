//if validator
// The validator reads one input, and can check more than the input format in
// problem.toml does. If the input is not valid, it says why on standard error.
#include <bits/stdc++.h>
using namespace std;

int main() {
    string input(istreambuf_iterator<char>(cin), {});
    int n = 0, secret = 0;
    istringstream(input) >> n >> secret;
    if (input != to_string(n) + " " + to_string(secret) + "\n") {
        cerr << "the input must be one line: two integers, with one space between them\n";
        return 1;
    }
    //if icpc
    return 42;  // valid, in the ICPC convention
    //end
}
//end
