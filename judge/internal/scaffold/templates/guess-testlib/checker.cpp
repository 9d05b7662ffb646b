//if checker
// The checker judges what the interactor wrote, once that has accepted. It is
// called as
//
//   checker INPUT OUTPUT ANSWER
//
// where the answer is what the interactor wrote for the reference.
#include <bits/stdc++.h>
using namespace std;

int main(int, char* argv[]) {
    int guesses;
    if (!(ifstream(argv[2]) >> guesses)) {
        cerr << "cannot read what the interactor wrote\n";
        return 3;  // the problem is at fault: a JE
    }
    cerr << "it took " << guesses << " guesses, where 20 are allowed\n";
    return guesses <= 20 ? 0 : 1;  // 0 accepts, and 1 rejects
}
//end
