#pragma once

#include "core/files.h"
#include "core/image.h"

namespace lucida {

// Pictures in a grid, each with a label under it. They are shrunk as far as is needed to keep the sheet's size bounded.
class ContactSheet {
public:
    ContactSheet(int count, ivec2 pictureSize);

    // Reads a PNG or a JPEG into its cell.
    void place(int index, const Path& picture, std::string_view label);
    void save(const Path& path) const;

private:
    void letter(std::string_view text, ivec2 corner);

    ivec2 grid_{0};
    ivec2 cell_{0};
    int gap_ = 0;
    int labelHeight_ = 0;
    ByteImage image_;
};

}  // namespace lucida
