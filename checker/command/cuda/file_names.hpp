// The names that nvcc is given for the user's files, and the way back from them.
//
// nvcc pastes names into a shell's command lines with little quoting, and ptxas cannot read all that nvcc
// then writes. So whatever is not tame is reached through the scratch folder. A source is copied there, since
// nvcc would follow a link to its real name; a folder or an object is linked.
#pragma once

#include <map>
#include <string>

#include "command/system/files.hpp"

namespace treefold::check {

class FileNames {
 public:
  explicit FileNames(const ScratchFolder& scratch) : scratch_(scratch) {}

  // The words that make nvcc compile the file as if it were in its own place.
  Words tame_source(const std::string& file);
  std::string tame_object(const std::string& file);
  std::string tame_folder(const std::string& folder);

  // A compiler's message, with the user's names.
  std::string restored(std::string text) const;
  // A name from a line table, as the user gave it or would give it.
  std::string shown(const std::string& file) const;
  bool is_named_by_user(const std::string& file) const { return given_.contains(real_path(file)); }

 private:
  std::string new_folder();

  const ScratchFolder& scratch_;
  int folders_ = 0;
  std::map<std::string, std::string> stand_ins_;  // the user's name for each path of ours
  std::map<std::string, std::string> given_;      // the user's name for each source, by its real path
  bool prefers_absolute_ = false;
};

}  // namespace treefold::check
