#include "command/cuda/file_names.hpp"

#include "command/output/characters.hpp"
#include "report/text.hpp"

namespace treefold::check {
namespace {

bool can_be_given(const std::string& path) {
  return is_tame(path) && is_tame(real_path(path)) && (path.starts_with('/') || is_tame(real_path(".")));
}

std::string tamed(std::string name) {
  for (char& letter : name)
    if (!is_tame(std::string{'_', letter})) letter = '_';
  return name;
}

// For a file of the host compiler's options, which no shell sees.
std::string escaped(std::string_view word) {
  std::string text;
  for (const char letter : word) text += {'\\', letter};
  return text + "\n";
}

}  // namespace

std::string FileNames::new_folder() {
  std::string folder = scratch_ / join("names/", folders_++);
  make_folders(folder);
  return folder;
}

Words FileNames::tame_source(const std::string& file) {
  given_[real_path(file)] = file;
  prefers_absolute_ = file.starts_with('/');
  if (can_be_given(file)) return {file};

  // The copy lies as deep in empty folders as the file does in its own, so that no "../x.h" finds a
  // stranger's file before it is looked for beside the original.
  const std::string top = new_folder();
  std::string folder = top;
  for (std::size_t depth = split(real_path(folder_of(file)), '/').size(); depth > 0; --depth) folder += "/_";
  make_folders(folder);
  const std::string copy = join(folder, "/copy-of-", tamed(base_name(file)));
  write_file(copy, read_file(file));
  stand_ins_[copy] = given_[copy] = file;

  const std::string options = top + "/options";
  write_file(options, escaped("-iquote" + tame_folder(folder_of(file))) +
                          escaped(join("-fmacro-prefix-map=", copy, "=", harmless(file))));  // for __FILE__
  return {"-Xcompiler", "@" + options, copy};
}

std::string FileNames::tame_object(const std::string& file) {
  if (can_be_given(file)) return real_path(file);
  std::string link = join(new_folder(), "/", tamed(base_name(file)));
  make_link(real_path(file), link);
  stand_ins_[link] = file;
  return link;
}

std::string FileNames::tame_folder(const std::string& folder) {
  if (can_be_given(folder)) return folder;
  std::string link = new_folder() + "/folder";
  make_link(real_path(folder), link);
  stand_ins_[link + "/"] = folder == "." ? "" : folder.ends_with('/') ? folder : folder + "/";
  return link;
}

std::string FileNames::restored(std::string text) const {
  for (const auto& [ours, theirs] : stand_ins_) text = replaced(std::move(text), ours, theirs);
  return text;
}

std::string FileNames::shown(const std::string& file) const {
  const std::string real = real_path(file), here = real_path(".") + "/";
  if (const auto given = given_.find(real); given != given_.end()) return given->second;
  return !prefers_absolute_ && real.starts_with(here) ? real.substr(here.size()) : real;
}

}  // namespace treefold::check
