#pragma once

#include <map>
#include <memory>

#include "io/image/texture_budget.h"

namespace lucida {

// The images that one model refers to by name, each loaded once. All are announced before the first is loaded.
class TextureFiles {
public:
    using Shared = std::shared_ptr<const TextureImage>;
    using Filter = TextureImage (*)(const TextureImage&);

    TextureFiles(Path model, Warnings& warnings) : model_(std::move(model)), warnings_(warnings) {}

    void announce(const Path& folder, std::string_view reference);
    void plan() { budget_.plan(warnings_); }
    // Returns null, with a warning, for one that is missing or unreadable.
    Shared load(const Path& folder, std::string_view reference, bool isColor);
    Shared derived(const Shared& source, Filter filter);

private:
    struct Entry {
        size_t number = 0;  // in the budget
        Shared image;
    };

    Path model_;
    Warnings& warnings_;
    TextureBudget budget_;
    std::map<Path, Entry> entries_;
    std::map<Filter, std::map<Shared, Shared>> derived_;
};

}  // namespace lucida
