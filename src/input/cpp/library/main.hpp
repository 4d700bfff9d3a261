// A judge may pass any test set and other arguments, but a group that is not known is a mistake.
int main(int argc, char** argv) {
  std::vector<const Group*> chosen;
  for (int at = 1; at < argc; at++) {
    std::string_view flag = argv[at], name;
    size_t equals = flag.find('=');
    if (equals != flag.npos) name = flag.substr(equals + 1), flag = flag.substr(0, equals);
    if (flag != "--group" && flag != "--testset") continue;
    if (equals == flag.npos && ++at == argc) return std::fprintf(stderr, "%s needs a name\n", argv[at - 1]), 2;
    if (equals == flag.npos) name = argv[at];
    size_t before = chosen.size();
    for (const Group& group : kGroups)
      if (group.name == name) chosen.push_back(&group);
    if (chosen.size() == before && flag == "--group" && !name.empty())
      return std::fprintf(stderr, "there is no group `%s`\n", name.data()), 2;
  }
  std::string input;
  static char buffer[1 << 16];
  while (size_t count = std::fread(buffer, 1, sizeof buffer, stdin)) input.append(buffer, count);
  if (std::ferror(stdin)) return std::perror("cannot read the input"), 2;
  try {
    Problem::Validate(input);
    for (const Group* group : chosen) group->validate(input);
  } catch (const Invalid& fault) {
    if (fault.line) std::fprintf(stderr, "line %zu: ", fault.line);
    std::fprintf(stderr, "%s\n", fault.message.c_str());
    return kInvalid;
  }
  return kValid;
}
