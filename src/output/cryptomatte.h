#pragma once

#include "io/image/image_writer.h"
#include "render/layers.h"
#include "scene/layout.h"

namespace lucida {

// The mattes of objects and materials, as Psyop's Cryptomatte specification 1.2 has them (Friedman and Jones 2015).
class Cryptomatte {
public:
    Cryptomatte(const Scene& scene, const Layout& layout);

    static bool hasChannel(std::string_view name) { return name.starts_with("Crypto"); }
    // The bits of the float that stands for a name.
    static std::uint32_t idOf(std::string_view name);
    // Mixes another render's mattes into those of `mean`, if that has any, with a share for each pixel.
    static void blend(Channels& mean, const Channels& added, const std::vector<float>& shares);

    Metadata metadata() const;
    void forEachChannel(const Layers& layers,
                        const std::function<void(const std::string& name, const Raster<float>& values)>& take) const;

private:
    struct Kind {
        std::string_view name;
        Layer firstLayer;
        NameList names;  // by the numbers in its layers, less 1
    };

    std::array<Kind, 2> kinds_;
};

}  // namespace lucida
