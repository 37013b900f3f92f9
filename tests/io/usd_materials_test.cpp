#include "io/scene/scene_reader.h"
#include "support/importers.h"

namespace lucida::test {
namespace {

class UsdMaterials : public Importers {
protected:
    // A mesh with one material. Its shader is </M/S>, and `nodes` follow that.
    static std::string shaded(std::string_view id, std::string_view inputs, std::string_view nodes = "",
                              std::string_view ofMesh = "rel material:binding = </M>") {
        return fmt::format(R"(def Mesh "Sheet" (apiSchemas = ["MaterialBindingAPI"]) {{
            {}{}
            }}
            def Material "M" {{
                token outputs:{}surface.connect = </M/S.outputs:out>
                def Shader "S" {{
                    uniform token info:id = "{}"
                    {}
                    token outputs:out
                }}
                {}
            }})",
                           square, ofMesh, id.starts_with("ND_") ? "mtlx:" : "", id, inputs, nodes);
    }
    static std::string node(std::string_view name, std::string_view id, std::string_view inputs) {
        return fmt::format(R"(def Shader "{}" {{
            uniform token info:id = "{}"
            {}
            float3 outputs:rgb
            float outputs:a
            float3 outputs:out
        }}
        )",
                           name, id, inputs);
    }
    Material preview(std::string_view inputs, std::string_view nodes = "") {
        return usd(shaded("UsdPreviewSurface", inputs, nodes)).materials.at(0).material;
    }
    Material colored(const std::string& ofTexture) {
        return preview("color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>",
                       node("T", "UsdUVTexture", ofTexture));
    }

    std::string picture = folder.write("c.png", pngWithAlpha(chart()));
    vec3 grey = TextureImage{chart()}.linearAt(chart().width - 1, chart().height - 1, true);
    static constexpr vec2 onGrey{0.75F, 0.25F};
};

TEST_F(UsdMaterials, OpacityIsClearOrPresence) {
    const Material clear = preview("float inputs:opacity = 0.25");
    EXPECT_TRUE(clear.straightTransmission);
    EXPECT_EQ(clear.transmission, 0.75F);
    EXPECT_TRUE(near(clear.color, vec3(0.18F)));
    const Material present = preview("float inputs:opacity = 0.25\ntoken inputs:opacityMode = \"presence\"");
    EXPECT_EQ(std::tuple(present.alphaMode, present.alpha, present.transmission),
              std::tuple(AlphaMode::Blend, 0.25F, 0));
    const Model bare = usd(fmt::format("def Mesh \"A\" {{\n{}float[] primvars:displayOpacity = [0.5]\n}}", square));
    EXPECT_EQ(bare.materials.at(0).material.alphaMode, AlphaMode::Blend);
    EXPECT_EQ(bare.pieces.at(0).mesh->colors.at(0).a, 0.5F);
}

TEST_F(UsdMaterials, TexturesHaveTheirScaleBiasColorSpaceAndBorder) {
    const std::string file = "asset inputs:file = @c.png@\n";
    const Material biased =
        colored(file + "float4 inputs:scale = (0.5, 0.5, 0.5, 1)\nfloat4 inputs:bias = (0.2, 0, 0, 0)");
    EXPECT_TRUE(
        near(biased.color * vec3(texelOf(biased, Slot::Color, onGrey)), 0.5F * grey + vec3(0.2F, 0, 0), 0.005F));
    const Material raw = colored(file + "token inputs:sourceColorSpace = \"raw\"\ntoken inputs:wrapS = \"black\"");
    EXPECT_NEAR(texelOf(raw, Slot::Color, onGrey).r, srgbFromLinear(grey.r), 0.005F);
    EXPECT_EQ(texelOf(raw, Slot::Color, {1.75F, 0.25F}), vec4(0));
    const Material bumpy = preview(
        "normal3f inputs:normal.connect = </M/T.outputs:rgb>",
        node("T", "UsdUVTexture", file + "float4 inputs:scale = (2, -2, 2, 1)\nfloat4 inputs:bias = (-1, 1, -1, 0)"));
    EXPECT_EQ(texelOf(bumpy, Slot::Normal, {0.25F, 0.75F}).g, 1);
}

TEST_F(UsdMaterials, UdimTilesLieSideBySideInAReferenceAndInAnArchive) {
    std::filesystem::create_directories(folder / "asset/maps");
    folder.write("asset/maps/t.1001.png", pngWithAlpha(ByteImage(1, 1, {255, 0, 0, 255})));
    folder.write("asset/maps/t.1012.png", pngWithAlpha(chart()));
    const std::string prims = shaded("UsdPreviewSurface", "color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>",
                                     node("T", "UsdUVTexture", "asset inputs:file = @maps/t.<UDIM>.png@"));
    folder.write("asset/part.usda", "#usda 1.0\n" + prims);
    const std::string top = folder.write("top.usda", "#usda 1.0\n(subLayers = [@asset/part.usda@])");
    folder.write("pack.py",
                 "import sys, zipfile\nwith zipfile.ZipFile('m.usdz', 'w') as z: list(map(z.write, sys.argv[1:]))");
    ASSERT_EQ(shell("python3 pack.py top.usda asset/maps/t.* asset/part.usda", folder.path()).status, 0);
    for (const std::string& file : {top, folder / "m.usdz"}) {
        const Material material = readModel(file, "", warnings).materials.at(0).material;
        EXPECT_TRUE(near(texelOf(material, Slot::Color, onGrey), {1, 0, 0})) << file;
        EXPECT_TRUE(near(texelOf(material, Slot::Color, onGrey + 1.0F), grey)) << file;
    }
    EXPECT_EQ(warnings, Warnings());
}

TEST_F(UsdMaterials, TheFullBindingWinsAndADoubleSidedMeshEmitsFromBoth) {
    const Model model = usd(shaded("UsdPreviewSurface", "color3f inputs:emissiveColor = (1, 2, 3)", "",
                                   "rel material:binding:full = </M>\nuniform bool doubleSided = 1"));
    EXPECT_TRUE(near(model.materials.at(0).material.emission, {1, 2, 3}));
    EXPECT_TRUE(model.materials.at(0).material.doubleSided);
}

TEST_F(UsdMaterials, MaterialXAndOmniPbrBecomePbr) {
    const std::string image =
        node("I", "ND_tiledimage_color3", "asset inputs:file = @c.png@\nfloat2 inputs:uvtiling = (3, 1)") +
        node("X", "ND_multiply_color3FA", "color3f inputs:in1.connect = </M/I.outputs:out>\nfloat inputs:in2 = 0.5");
    const Material standard =
        usd(shaded("ND_standard_surface_surfaceshader",
                   "color3f inputs:base_color.connect = </M/X.outputs:out>\nfloat inputs:coat = 1", image))
            .materials.at(0)
            .material;
    EXPECT_TRUE(near(standard.color * vec3(texelOf(standard, Slot::Color, {0.25F, 0.25F})), 0.5F * grey));
    EXPECT_EQ(std::pair(standard.clearcoat, standard.roughness), std::pair(1.0F, 0.2F));
    const Material open = usd(shaded("ND_open_pbr_surface_surfaceshader",
                                     "float inputs:transmission_weight = 1\nfloat inputs:transmission_depth = 50"))
                              .materials.at(0)
                              .material;
    EXPECT_EQ(std::tuple(open.transmission, open.thickness, open.attenuationDistance), std::tuple(1, 1, 0.5F));
    const Material omni =
        usd(replaced(shaded("OmniPBR", "float inputs:metallic_constant = 1\nasset inputs:diffuse_texture = @c.png@"),
                     R"(token info:id =)",
                     "token info:implementationSource = \"sourceAsset\"\nuniform token "
                     "info:mdl:sourceAsset:subIdentifier ="))
            .materials.at(0)
            .material;
    EXPECT_EQ(omni.metallic, 1);
    EXPECT_TRUE(near(texelOf(omni, Slot::Color, onGrey), grey));
    EXPECT_EQ(warnings, Warnings());
    preview("float inputs:roughness.connect = </M/N.outputs:a>", node("N", "ND_noise3d_float", ""));
    EXPECT_TRUE(contains(warnings.at(0), {"noise3d"}));
}

TEST_F(UsdMaterials, AnImageArrivesThroughMayasAndGltfsNodesAndTintsGlass) {
    const std::string nodes =
        node("I", "ND_gltf_colorimage", "asset inputs:file = @c.png@") +
        node("F", "MayaND_fileTexture_color3", R"(color3f inputs:inColor.connect = </M/I.outputs:out>
                                   color3f inputs:colorGain = (0.5, 0.5, 0.5))");
    const auto colorWith = [&](const std::string& inputs) {
        const Material material =
            usd(shaded("ND_standard_surface_surfaceshader", inputs + ".connect = </M/F.outputs:out>", nodes))
                .materials.at(0)
                .material;
        return material.color * (material.textures.empty() ? vec3(1) : vec3(texelOf(material, Slot::Color, onGrey)));
    };
    EXPECT_TRUE(near(colorWith("color3f inputs:base_color"), 0.5F * grey));
    EXPECT_TRUE(near(colorWith("float inputs:transmission = 1\ncolor3f inputs:transmission_color"), 0.5F * grey));
    EXPECT_EQ(warnings, Warnings());
    EXPECT_TRUE(near(colorWith("float inputs:coat = 1\ncolor3f inputs:coat_color"), vec3(0.8F)));
    EXPECT_TRUE(contains(warnings.at(0), {"coat_color"}));
}

TEST_F(UsdMaterials, AMissingPrimvarIsItsFallback) {
    const Model model = usd(shaded("UsdPreviewSurface", "color3f inputs:diffuseColor.connect = </M/R.outputs:out>",
                                   node("R", "UsdPrimvarReader_float3",
                                        "string inputs:varname = \"tint\"\nfloat3 inputs:fallback = (0, 0.5, 0)")));
    EXPECT_TRUE(near(colorOf(model, 0), {0, 0.5F, 0}));
}

TEST_F(UsdMaterials, AMaterialXFileIsALayer) {
    folder.write("t.1001.png", pngWithAlpha(chart()));
    folder.write("look.mtlx", R"(<materialx version="1.38" colorspace="lin_rec709">
        <nodegraph name="G"><image name="I" type="color3"><input name="file" type="filename" value="t.<UDIM>.png" colorspace="srgb_texture"/></image>
        <output name="color" type="color3" nodename="I"/></nodegraph>
        <standard_surface name="S" type="surfaceshader"><input name="base_color" type="color3" nodegraph="G" output="color"/>
        <input name="normal" type="vector3" value=""/>
        <input name="metalness" type="float" value="0.5"/><input name="coat" type="float" value="0.5"/></standard_surface>
        <surfacematerial name="Tin" type="material"><input name="surfaceshader" type="surfaceshader" nodename="S"/></surfacematerial></materialx>)");
    const Material material = usd(fmt::format(R"(def Mesh "A" (apiSchemas = ["MaterialBindingAPI"]) {{
        {}rel material:binding = </M>
        }}
        def "M" (references = @look.mtlx@</MaterialX/Materials/Tin>) {{
            float inputs:coat = 1
        }})",
                                              square))
                                  .materials.at(0)
                                  .material;
    EXPECT_EQ(std::pair(material.metallic, material.clearcoat), std::pair(0.5F, 1.0F));
    EXPECT_TRUE(near(texelOf(material, Slot::Color, onGrey), grey));
}

TEST_F(UsdMaterials, EachSubsetReadsItsOwnUvsAndHolesAreOpen) {
    const std::string reader =
        node("T", "UsdUVTexture", "asset inputs:file = @c.png@\nfloat2 inputs:st.connect = </M/R.outputs:out>") +
        node("R", "UsdPrimvarReader_float2", "string inputs:varname = \"other\"");
    const Model model =
        usd(shaded("UsdPreviewSurface", "color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>", reader,
                   R"(texCoord2f[] primvars:first = [(0.5, 0.5)]
           texCoord2f[] primvars:other = [(0.25, 0)]
           def GeomSubset "Half" (apiSchemas = ["MaterialBindingAPI"]) {
               int[] indices = [1]
               rel material:binding = </M>
           })"));
    const Mesh& mesh = *model.pieces.at(0).mesh;
    EXPECT_EQ(mesh.uvs[0].at(mesh.triangles.at(0).x), vec2(0.5F));
    EXPECT_EQ(mesh.uvs[0].at(mesh.triangles.at(1).x), vec2(0.25F, 1));
    EXPECT_EQ(usd(fmt::format("def Mesh \"A\" {{\n{}int[] holeIndices = [0]\n}}", square))
                  .pieces.at(0)
                  .mesh->triangles.size(),
              1U);
}

TEST_F(UsdMaterials, InstancesHaveTheirOwnColors) {
    const Model model = usd(R"(def PointInstancer "Row" {
        point3f[] positions = [(0,0,0), (9,0,0), (18,0,0)]
        int[] protoIndices = [0, 0, 0]
        color3f[] primvars:displayColor = [(0,0,1), (1,0,0), (1,0,0)] (interpolation = "vertex")
        rel prototypes = </Row/Box>
        def Cube "Box" {}
    })");
    EXPECT_TRUE(near(colorOf(model, 0), {0, 0, 1}));
    EXPECT_TRUE(near(colorOf(model, 2), {1, 0, 0}));
    EXPECT_EQ(model.pieces.at(1).mesh, model.pieces.at(2).mesh);
}

TEST_F(UsdMaterials, ADomeLightIsTheSkyOfABareModel) {
    usd(R"(def Cube "Box" {}
        def DomeLight "Dome" {
            asset inputs:texture:file = @sky.png@
            color3f inputs:color = (1, 0.5, 0)
            float inputs:exposure = 1
        })");
    folder.write("sky.png", pngWithAlpha(ByteImage(4, 2, {255, 255, 255, 255})));  // too late for the cache
    Assets assets;
    const Sky sky = loadScene(folder / "m.usda", {}, assets).sky;
    EXPECT_TRUE(near(sky.emission * sky.image->at(0, 0), {2, 1, 0}));
    EXPECT_NEAR(sky.rotation, -90, 1e-3F);  // the image's middle lies along +Z
    EXPECT_FALSE(loadScene(folder / "m.usda", {"sky.color=1"}, assets).sky.image);
}

}  // namespace
}  // namespace lucida::test
