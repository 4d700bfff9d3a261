// Compares a team's output with the answer.
//
// Usage: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT. Exit code 42 accepts, and 43 rejects.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

// LINES ignores blanks at the end of a line, and blank lines at the end. TOKENS splits at white space.
enum Unit { BYTES, LINES, TOKENS };
// What must be equal in the white space before a token. LINE_STARTS ignores blank lines.
enum Spacing { ANY, LINE_BREAKS, LINE_STARTS, IDENTICAL };
const double NONE = -1;

const Unit UNIT = LINES;
const Spacing SPACING = ANY;
const bool IGNORE_CASE = false;
const double ABSOLUTE_TOLERANCE = NONE;
const double RELATIVE_TOLERANCE = NONE;

using std::string;

const char WHITE_SPACE[] = " \t\n\v\f\r";

string shown(const string &text) {
    if (text.empty()) return "nothing";
    string start = text.substr(0, 60);
    std::replace_if(start.begin(), start.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return "`" + start + (text.size() > start.size() ? "...`" : "`");
}

string difference(const string &unit, size_t number, const string &expected, const string &got) {
    return unit + " " + std::to_string(number) + ": expected " + shown(expected) + ", got " + shown(got);
}

// Returns the text from `at` up to `end`, and moves `at` there.
string take(const string &text, size_t &at, size_t end) {
    size_t start = at;
    at = std::min(end, text.size());
    return text.substr(start, at - start);
}

string take_line(const string &text, size_t &at) {
    string line = take(text, at, text.find('\n', at));
    if (at < text.size()) at++;
    return line.erase(line.find_last_not_of(" \t\r") + 1);
}

// Only finite decimals are numbers. `inf`, `nan` and hexadecimals are text.
bool read_number(const string &token, double &value) {
    if (token.empty() || token.size() >= 65536) return false;
    if (token.find_first_not_of("0123456789+-.eE") != string::npos) return false;
    char *end;
    value = std::strtod(token.c_str(), &end);
    return *end == '\0' && std::isfinite(value);
}

bool within(double expected, double got, double tolerance) {
    // Decimals that are exactly the tolerance apart can be a rounding error further apart in binary.
    double rounding = DBL_EPSILON * std::max(std::fabs(expected), std::fabs(got));
    return std::fabs(expected - got) <= tolerance + std::min(rounding, tolerance / 16);
}

string lower_case(string text) {
    for (char &c : text) {
        if ('A' <= c && c <= 'Z') c += 'a' - 'A';
    }
    return text;
}

bool same_token(const string &expected, const string &got) {
    if (expected == got || (IGNORE_CASE && lower_case(expected) == lower_case(got))) return true;
    double x, y;
    if (!read_number(expected, x) || !read_number(got, y)) return false;
    return (ABSOLUTE_TOLERANCE != NONE && within(x, y, ABSOLUTE_TOLERANCE)) ||
           (RELATIVE_TOLERANCE != NONE && within(x, y, RELATIVE_TOLERANCE * std::fabs(x)));
}

bool same_spacing(const string &expected, const string &got, bool at_start, bool at_end) {
    if (SPACING == IDENTICAL) return expected == got;
    if (SPACING == ANY || at_end) return true;
    auto breaks = [](const string &gap) { return std::count(gap.begin(), gap.end(), '\n'); };
    if (SPACING == LINE_BREAKS) return breaks(expected) == breaks(got);
    return at_start || (breaks(expected) > 0) == (breaks(got) > 0);
}

// Each comparison returns the first difference, or an empty string if there is none.

string compare_bytes(const string &answer, const string &output) {
    if (answer == output) return "";
    size_t at = 0;
    while (at < answer.size() && at < output.size() && answer[at] == output[at]) at++;
    return difference("byte", at + 1, answer.substr(at), output.substr(at));
}

string compare_lines(const string &answer, const string &output) {
    size_t in_answer = 0, in_output = 0;
    for (size_t number = 1; in_answer < answer.size() || in_output < output.size(); number++) {
        string expected = take_line(answer, in_answer), got = take_line(output, in_output);
        if (expected != got) return difference("line", number, expected, got);
    }
    return "";
}

string compare_tokens(const string &answer, const string &output) {
    auto gap = [](const string &text, size_t &at) { return take(text, at, text.find_first_not_of(WHITE_SPACE, at)); };
    auto token = [](const string &text, size_t &at) { return take(text, at, text.find_first_of(WHITE_SPACE, at)); };
    size_t in_answer = 0, in_output = 0;
    for (size_t number = 1;; number++) {
        string expected_gap = gap(answer, in_answer), got_gap = gap(output, in_output);
        string expected = token(answer, in_answer), got = token(output, in_output);
        if (!same_token(expected, got)) return difference("token", number, expected, got);
        if (!same_spacing(expected_gap, got_gap, number == 1, expected.empty())) {
            return "the white space before token " + std::to_string(number) + " differs";
        }
        if (expected.empty()) return "";
    }
}

string read_all(std::istream &stream) {
    return string(std::istreambuf_iterator<char>(stream), std::istreambuf_iterator<char>());
}

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    std::ifstream answer_file(argc >= 4 ? argv[2] : "", std::ios::binary);
    if (!answer_file) {
        std::cerr << "cannot read the answer; usage: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT\n";
        return 1;
    }
    auto compare = UNIT == BYTES ? compare_bytes : UNIT == LINES ? compare_lines : compare_tokens;
    string fault = compare(read_all(answer_file), read_all(std::cin));
    if (fault.empty()) return 42;
    std::ofstream(string(argv[3]) + "/judgemessage.txt") << fault << '\n';
    return 43;
}
