// Accepts every fastest route from N to K: its time on line 1, and its positions on line 2.
//
// Usage: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exit code 42 accepts, and 43 rejects.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

using std::string;
using std::to_string;

const long long LARGEST = 100000;

// Works backwards from K. An odd position is next to an even one, and an even one is best halved or walked to.
long long least_time(long long n, long long k) {
    if (k <= n) return n - k;
    if (k == 1) return 1;
    if (k % 2 == 1) return 1 + std::min(least_time(n, k - 1), least_time(n, k + 1));
    return std::min(k - n, 1 + least_time(n, k / 2));
}

// Appends the numbers of the next line. It fails on anything but digits without a leading zero.
bool read_line(std::vector<long long> &numbers) {
    const char blanks[] = " \t\f\r";
    string line;
    std::getline(std::cin, line);
    for (size_t at = line.find_first_not_of(blanks); at != string::npos; at = line.find_first_not_of(blanks, at)) {
        string token = line.substr(at, line.find_first_of(blanks, at) - at);
        if (token.size() > 10 || token.find_first_not_of("0123456789") != string::npos) return false;
        if (token.size() > 1 && token[0] == '0') return false;
        numbers.push_back(std::stoll(token));
        at += token.size();
    }
    return true;
}

// What is wrong with the output, or an empty string.
string find_fault(long long n, long long k) {
    std::vector<long long> time, route, rest;
    if (!read_line(time) || time.size() != 1) return "line 1 must hold the time, as one plain integer";
    if (!read_line(route) || route.empty()) return "line 2 must hold the route, as plain integers";
    while (std::cin) {
        if (!read_line(rest) || !rest.empty()) return "there is more output after the route";
    }
    if (route.front() != n) return "the route starts at " + to_string(route.front()) + ", not at N";
    if (route.back() != k) return "the route ends at " + to_string(route.back()) + ", not at K";
    long long moves = route.size() - 1, least = least_time(n, k);
    for (long long move = 1; move <= moves; move++) {
        long long from = route[move - 1], to = route[move];
        if (std::llabs(to - from) != 1 && to != 2 * from) {
            return "move " + to_string(move) + " is neither a step nor a teleport";
        }
    }
    string taken = "the route takes " + to_string(moves) + " s, but ";
    if (moves != time[0]) return taken + "line 1 says " + to_string(time[0]) + " s";
    if (moves > least) return taken + "the fastest takes " + to_string(least) + " s";
    return "";
}

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    std::ifstream input(argc >= 4 ? argv[1] : "");
    long long n, k;
    if (!(input >> n >> k) || std::min(n, k) < 0 || std::max(n, k) > LARGEST) {
        std::cerr << "cannot read N and K; usage: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT\n";
        return 1;
    }
    string fault = find_fault(n, k);
    if (fault.empty()) return 42;
    std::ofstream(string(argv[3]) + "/judgemessage.txt") << fault << '\n';
    return 43;
}
