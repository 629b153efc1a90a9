#include "io/temporary_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>
#include <string>
#include <tuple>
#include <utility>

#include "io/interruption.hpp"

namespace treefold::cli {
namespace {

int create(const std::filesystem::path& path, const std::filesystem::path& target) {
  // The new contents of a private file must stay private while they are written.
  const mode_t mode = std::filesystem::exists(target) ? 0600 : 0666;
  remove_if_interrupted(path.native());
  return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
}

}  // namespace

std::filesystem::path temporary_path_for(const std::filesystem::path& target) {
  std::random_device random;
  return target.parent_path() / (".treefold-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
}

TemporaryFile::TemporaryFile(std::filesystem::path path, std::filesystem::path target)
    : target_(std::move(target)), path_(std::move(path)), file_(create(path_, target_)) {}

TemporaryFile::~TemporaryFile() {
  unlink(path_.c_str());
  remove_if_interrupted({});
}

void TemporaryFile::commit() {
  if (struct stat old = {}; stat(target_.c_str(), &old) == 0) {
    // Only root may give a file away, but a member of its group may keep that.
    if (fchown(file_.number(), old.st_uid, old.st_gid) != 0) {
      std::ignore = fchown(file_.number(), static_cast<uid_t>(-1), old.st_gid);
    }
    fchmod(file_.number(), old.st_mode & 0777);  // fails where the file system has no permissions to keep
    // A crash must not take the old contents before the new ones are on the disk.
    checked(fsync(file_.number()));
  }
  file_.close();
  checked(std::rename(path_.c_str(), target_.c_str()));
}

}  // namespace treefold::cli
