// The interactor talks with the solution over standard input and output. It is called as
//
//if !icpc
//   interactor INPUT OUTPUT ANSWER
//end
//if icpc
//   interactor INPUT ANSWER FEEDBACK/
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
    signal(SIGPIPE, SIG_IGN);  // the solution may end at any time
    int n, secret;
    if (!(ifstream(argv[1]) >> n >> secret)) finish(broken, "cannot read the test");

    cout << n << endl;  // endl flushes
    int most = 20;
    //if checker
    most *= 5;  // the checker holds the solution to the statement's limit
    //end
    for (int guesses = 1; guesses <= most; guesses++) {
        // Trust nothing that the solution says: it may end, or print anything.
        int guess;
        if (!(cin >> guess) || guess < 1 || guess > n) finish(rejected, "expected a guess from 1 to n");
        cout << (guess < secret ? "higher" : guess > secret ? "lower" : "correct") << endl;
        if (guess == secret) {
            //if checker
            ofstream(argv[2]) << guesses << "\n";  // the checker reads this file as the output
            //end
            finish(accepted, "found in " + to_string(guesses) + " guesses");
        }
    }
    finish(rejected, "not found in " + to_string(most) + " guesses");
}
