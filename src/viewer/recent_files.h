#pragma once

#include <string>
#include <vector>

// A list in the user's state folder, shared by all windows. Failing to keep it is not worth a message.
namespace lucida {

std::vector<std::string> recentFiles();  // the newest first
void noteRecentFile(const std::string& file);

}  // namespace lucida
