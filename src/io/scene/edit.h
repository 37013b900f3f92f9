#pragma once

#include "io/json.h"
#include "scene/scene.h"

namespace lucida {

// One change to a scene: a key of the scene format, and its new value. Two keys are not in the format: `look` applies
// one of the scene's looks, and `view` makes one of its views the camera.
struct Edit {
    KeyPath key;
    Json value;

    // From KEY=VALUE as `--set` takes it. A value that is not JSON is text, and a path is relative to the working
    // folder.
    static Edit parse(std::string_view assignment);
    static Edit parse(const KeyPath& key, std::string_view value);
    static Edit ofLook(const std::string& name) { return {{{"look"}}, name}; }
    static Edit ofView(const std::string& name) { return {{{"view"}}, name}; }
};

// In the order in which they are to be applied.
std::vector<Edit> editsOf(const Look& look);

// Applies an edit to the keys of one thing in a scene, such as a material. The first `depth` names of the edit's key
// lead to that thing.
void applyToKeys(const Edit& edit, Json& keys, size_t depth);

// The name at `depth` as an index into a list of `size` items, or just past it if that may append. Throws otherwise.
size_t indexInto(const KeyPath& key, size_t depth, size_t size, bool mayAppend = false);

// Whether the value of this key, if it is text, is the path of a file.
bool namesFile(const KeyPath& key);

}  // namespace lucida
