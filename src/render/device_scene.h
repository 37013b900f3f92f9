#pragma once

#include "pack/casters.h"
#include "render/device_images.h"
#include "render/device_sky.h"
#include "render/kernel_options.h"

namespace lucida {

// The scene's geometry, materials and lights on the device.
class DeviceScene {
public:
    // How often each costly stage has run.
    struct Rebuilds {
        int meshes = 0;
        int topLevel = 0;
        int images = 0;
    };

    explicit DeviceScene(gl::Device device);

    // Redoes the stages whose inputs differ from the last call's. After an error, discard the object.
    void update(const Scene& scene, Warnings& warnings);
    void setMix(const Mix& mix);  // `update` does this too
    const Layout& layout() const { return layout_; }
    uint placementOf(uint instance) const { return top_.placementOf[instance]; }
    const NameList& lightGroups() const { return layout_.lightGroups; }
    const std::shared_ptr<const Image>& skyImage() const { return sky_.source(); }
    void adoptTrees(const MeshLibrary& trees) { meshes_.adoptTrees(trees); }
    const MeshLibrary& trees() const { return meshes_; }
    // The table of directional albedos is computed by a kernel, which takes time to compile.
    bool isPrepared() const { return albedoLayersNeeded() <= albedoLayers_; }
    void prepare();
    // All that the shaders of geometry/, bsdf/ and light/ read.
    gl::Bindings bindings() const;

    uvec4 interiorAt(vec3 point) const { return solids_.interiorAt(layout_, point); }
    bool maySkyBeShutOut(vec3 eye) const;
    const PackedCasters& casters() const { return casters_; }  // only the totals, since the records are on the device
    const KernelOptions& needs() const { return needs_; }
    const Rebuilds& rebuilds() const { return rebuilds_; }

private:
    void uploadGeometry();
    void uploadMeshes();
    void uploadMaterials(Warnings& warnings);
    void uploadLights(float skyIrradiance);
    void markLampshades();
    void findNeeds();
    int albedoLayersNeeded() const;

    gl::Device device_;
    std::optional<Scene> source_;
    Layout layout_;
    MeshLibrary meshes_;
    DeviceImages images_;
    TopLevel top_;
    EmissionTables emissionTables_;
    Solids solids_;
    PackedCasters casters_;
    std::vector<gpu::Material> packedMaterials_;
    size_t skyStepBytes_ = 0;  // at the start of the light table
    float skyIrradiance_ = 0;
    Features lightFeatures_;
    Features surfaceFeatures_;
    gpu::SceneBlock block_{};
    KernelOptions needs_;
    Rebuilds rebuilds_;

    gl::Table nodes_{"tree nodes"};
    gl::Table primitives_{"triangles"};
    gl::Table corners_{"vertex indices"};
    gl::Table vertices_{"vertices"};
    gl::Table objects_{"instances and materials"};
    gl::Table lights_{"lights"};
    DeviceSky sky_;
    gl::Texture albedos_{GL_TEXTURE_3D, GL_RGBA32F, glm::ivec3(gpu::ALBEDO_SIDE, gpu::ALBEDO_SIDE, gpu::ALBEDO_LAYERS)};
    int albedoLayers_ = 0;  // how many slices of the table are filled
    gl::Buffer uniforms_;
};

}  // namespace lucida
