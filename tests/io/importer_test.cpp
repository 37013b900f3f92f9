#include "io/importer.h"
#include "core/progress.h"
#include "io/image/image_reader.h"
#include "io/model/model_reader.h"
#include "scene/layout.h"
#include "scene/parts.h"
#include "support/importers.h"

namespace lucida::test {
namespace {

TEST_F(Importers, FbxHasItsUnitsPivotsInstancesCameraAndAnimation) {
    const Model model = read("m.fbx", std::string(fbx));
    EXPECT_TRUE(spans(model, vec3(0), {2, 1, 0}));
    ASSERT_EQ(model.pieces.size(), 2U);
    EXPECT_EQ(model.pieces[0].mesh, model.pieces[1].mesh);
    for (size_t i = 0; i < 2; ++i) {  // a fan would fold the concave quad over
        const auto [a, b, c] = model.pieces[0].mesh->corners(i);
        EXPECT_NEAR(glm::length(areaVector(a, b, c)) / std::pow(maxComponent(model.pieces[0].mesh->bounds.size()), 2),
                    0.2, 1e-4);
    }
    EXPECT_TRUE(near(model.parts[findPart(model, "Turned")].origin, {1, 0, 0}));
    EXPECT_TRUE(near(model.materials.at(0).material.color, {0.5F, 0, 0}));
    EXPECT_TRUE(near(model.cameras.at(0).camera.axes()[2], {1, 0, 0}));
    EXPECT_EQ(model.animations.at(0).name, "Rise");
    EXPECT_TRUE(spans(model.posed(0, 0.5F), vec3(0), {2, 2, 0}, 1e-3F));
}

TEST_F(Importers, UsdHasItsReferencesInstancersAndVariants) {
    folder.write("part.usda", "#usda 1.0\ndef Xform \"P\" {\ndef Mesh \"Sheet\" {\n" + std::string(square) + "}\n}");
    const std::string prims = R"(def Xform "A" (instanceable = true
            references = @part.usda@</P>) {}
        def Xform "B" (instanceable = true
            references = @part.usda@</P>) {}
        def PointInstancer "Row" (variantSets = "reach"
            variants = {string reach = "near"}) {
            rel prototypes = </Row/Ball>
            int[] protoIndices = [0, 0]
            quath[] orientations = [(0, 0, 0, 1), (0, 0, 0, 1)]
            def Sphere "Ball" {
                double radius = 10
                double3 xformOp:translate = (-40, 0, 0)
                uniform token[] xformOpOrder = ["xformOp:translate"]
            }
            variantSet "reach" = {
                "near" { point3f[] positions = [(0,0,50), (200,0,50)]; }
                "far" { point3f[] positions = [(0,0,50), (400,0,50)]; }
            }
        }
        def BasisCurves "Hair" {}
        def BasisCurves "Fur" {})";
    const Model model = usd(prims);
    ASSERT_EQ(model.pieces.size(), 4U);
    EXPECT_EQ(model.pieces[0].mesh, model.pieces[1].mesh);
    EXPECT_EQ(model.pieces[2].mesh, model.pieces[3].mesh);
    EXPECT_EQ(model.pieces[1].part, findPart(model, "B/Sheet"));
    EXPECT_TRUE(spans(model, {0, 0, -0.1F}, {2.5F, 1, 0.1F}));
    EXPECT_EQ(warnings, Warnings{"its BasisCurves prims are left out"});
    EXPECT_TRUE(spans(usd(prims, "reach=far"), {0, 0, -0.1F}, {4.5F, 1, 0.1F}));
    EXPECT_TRUE(contains(errorOf([&] { usd(prims, "reach=fra"); }), {"no variant", "reach=far"}));
}

TEST_F(Importers, UsdHasItsSubsetsAndTheChannelsOfItsTextures) {
    folder.write("chart.png", pngWithAlpha(chart()));
    const Model model = usd("def Mesh \"M\" {\n" + std::string(square) +
                            R"(texCoord2f[] primvars:map = [(0,0), (1,0), (1,1), (0,1)] (interpolation = "vertex")
        def GeomSubset "Half" (apiSchemas = ["MaterialBindingAPI"]) {
            uniform token familyName = "materialBind"
            int[] indices = [1]
            rel material:binding = </Steel>
        }
        }
        def Material "Steel" {
            token outputs:surface.connect = </Steel/S.outputs:surface>
            def Shader "S" {
                uniform token info:id = "UsdPreviewSurface"
                float inputs:metallic = 1
                float inputs:roughness.connect = </Steel/T.outputs:r>
                token outputs:surface
            }
            def Shader "T" {
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @chart.png@
                float4 inputs:scale = (-1, 1, 1, 1)
                float4 inputs:bias = (1, 0, 0, 0)
                float outputs:r
            }
        })");
    const Mesh& mesh = *model.pieces.at(0).mesh;
    EXPECT_EQ(mesh.uvs[0].size(), mesh.positions.size());
    EXPECT_EQ(model.materials.at(mesh.materialOf(0)).name, "default");
    const auto& [name, steel] = model.materials.at(mesh.materialOf(1));
    EXPECT_EQ(name, "Steel");
    EXPECT_EQ(steel.metallic, 1);
    EXPECT_EQ(steel.textures.at(Slot::Roughness).image->at(0, 0).g, 0);
    EXPECT_EQ(steel.textures.at(Slot::Roughness).image->at(0, 1).g, 1);
}

TEST_F(Importers, UsdHasItsCamerasAndLightsInMetres) {
    const Model model = usd(R"(def Camera "C" {
            float focalLength = 20
            float verticalAperture = 40
        }
        def RectLight "L" {
            float inputs:width = 200
            float inputs:height = 50
            float inputs:intensity = 3
            float inputs:exposure = 1
        })");
    EXPECT_NEAR(model.cameras.at(0).camera.fov, 90, 1e-3);
    const Light& light = model.lights.at(0);
    EXPECT_EQ(light.type, LightType::Area);
    EXPECT_TRUE(near(vec3(light.size, light.intensity), {2, 0.5F, 6}));
    EXPECT_TRUE(near(light.aim(), {0, -1, 0}));
}

TEST_F(Importers, UsdPlaysItsTurnsAndItsPoints) {
    const Model turning =
        usd("def Mesh \"M\" {\n" + std::string(square) + R"(float xformOp:rotateZ.timeSamples = {10: 0, 34: 360}
        uniform token[] xformOpOrder = ["xformOp:rotateZ"]
        })");
    EXPECT_EQ(turning.animations.at(0).seconds, 1);
    EXPECT_TRUE(spans(turning.posed(0, 0.25F), {0, 0, -1}, {0, 1, 0}));
    const Model growing = usd("def Mesh \"M\" {\n" + std::string(square) + R"(point3f[] points.timeSamples = {
        10: [(0,0,0), (100,0,0), (100,0,100), (0,0,100)], 34: [(0,0,0), (100,0,0), (100,0,300), (0,0,100)]}
        })");
    EXPECT_TRUE(spans(growing.posed(0, 0.5F), vec3(0), {1, 2, 0}));
}

TEST_F(Importers, ThreeMfHasItsComponentsUnitsAndColors) {
    const Model model = read("m.3mf", threeMf(doubling(1)));
    EXPECT_TRUE(spans(model, 0.0254F * vec3(0, 3, 0), 0.0254F * vec3(10, 5, 0)));
    EXPECT_EQ(model.pieces.at(0).mesh, model.pieces.at(1).mesh);
    EXPECT_EQ(model.parts.at(1).name, "Sheet");
    EXPECT_EQ(model.materials.at(0).name, "PLA");
    EXPECT_TRUE(near(model.materials.at(0).material.color, {0.2159F, 1, 0}, 1e-3F));
}

TEST_F(Importers, ThreeMfAsSlicersWriteIt) {
    std::string model = replaced(doubling(1), "</triangles>", R"(<triangle v1="0" v2="0" v3="1"/></triangles>)");
    model = replaced(model, R"(pid="99")", R"(pid="7")");
    EXPECT_EQ(read("m.3mf", threeMf(model)).pieces.at(0).mesh->triangles.size(), 1U);
    EXPECT_TRUE(contains(warnings.at(0), {"lacks"}));
    EXPECT_TRUE(read("m.3mf", threeMf(replaced(doubling(1), R"(name="Sheet")", R"(type="other")"))).pieces.empty());
}

TEST_F(Importers, UsdAsExportersWriteIt) {
    const Model model = usd(R"(class Xform "Tile" {
            def Mesh "M" {
            )" + std::string(square) +
                            R"(}
        }
        def Xform "Red" (instanceable = true; references = </Tile>) {
            color3f[] primvars:displayColor = [(1, 0, 0)]
        }
        def Xform "Blue" (instanceable = true; references = </Tile>) {
            color3f primvars:displayColor = (0, 0, 1)
        }
        def PointInstancer "Row" {
            rel prototypes = </Row/Kept/P>
            int[] protoIndices = [0]
            point3f[] positions = [(0, 0, 0)]
            over "Kept" {
                def Xform "P" {
                    def Cube "C" (apiSchemas = ["MaterialBindingAPI"]) {
                        rel material:binding = </Lamp>
                    }
                }
            }
        }
        def Material "Lamp" {
            token outputs:surface.connect = </Lamp/S.outputs:surface>
            def Shader "S" {
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:emissiveColor.connect = </Lamp/T.outputs:rgb>
                float inputs:roughness.connect = </Lamp/T.outputs:rgb>
                token outputs:surface
            }
            def Shader "T" {
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @lost.png@
                float3 outputs:rgb
            }
        })");
    ASSERT_EQ(model.pieces.size(), 3U);
    EXPECT_TRUE(near(model.pieces[1].mesh->colors.at(0), {0, 0, 1}));
    EXPECT_TRUE(near(model.materials.back().material.emission, vec3(0)));
    EXPECT_TRUE(contains(warnings.at(0), {"lost.png"}));
}

TEST_F(Importers, RefuseWhatExpandsPastTheLimits) {
    EXPECT_TRUE(contains(errorOf([&] { read("m.3mf", threeMf(doubling(40))); }), {"limit", "instances"}));
    std::string archive = threeMf(doubling(1));
    for (size_t entry = 0; (entry = archive.find("PK\1\2", entry + 1)) != std::string::npos;)
        archive.replace(entry + 24, 4, bytesOf(0xF0000000U));
    for (const char* name : {"m.3mf", "m.usdz"})
        EXPECT_TRUE(contains(errorOf([&] { read(name, archive); }), {"expands", "limit"}));
}

TEST_F(Importers, StepHasOneFineMeshForAThousandInstancesAndShowsProgress) {
    TaskStatus status;
    const ProgressStep whole({&status});
    runImporter(*importerOf("m.stp"), folder.write("m.stp", stepAssembly(2)), "");
    EXPECT_GT(status.fraction, 0.5F);

    const Model model = read("m.stp", stepAssembly(1000));
    ASSERT_EQ(model.pieces.size(), 1000U);
    const Mesh& mesh = *model.pieces[0].mesh;
    EXPECT_TRUE(
        std::ranges::all_of(model.pieces, [&](const Model::Piece& piece) { return piece.mesh.get() == &mesh; }));
    EXPECT_TRUE(spans(model, vec3(-0.1F), {0.1F, 299.8F, 0.1F}, 1e-3F));
    EXPECT_EQ(model.parts.at(1).key, "Ball");
    EXPECT_TRUE(near(model.materials.at(0).material.color, {0, 1, 0}));
    EXPECT_EQ(model.materials.at(0).material.metallic, 0);
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.corners(i);
        ASSERT_GT(glm::length(a + b + c) / 3, 0.0997F);
        ASSERT_TRUE(near(mesh.normals[mesh.triangles[i].x], glm::normalize(a), 1e-4F));
    }
}

TEST_F(Importers, IgesHasItsUnits) {
    EXPECT_TRUE(spans(read("m.igs", igesPatch()), vec3(0), {0.0508F, 0.0254F, 0}));
}

// One UASTC block in its mode 8, which is a single colour.
std::string ktxOf(glm::u8vec4 color) {
    const std::uint64_t none = 0;
    return "\xABKTX 20\xBB\r\n\x1A\n" + bytesOf(0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, none, none) +
           bytesOf(none + 160, none + 16, none + 16) +
           bytesOf(44, 0, 0x280002, 0x0201A6, 0x0303, 16, 0, 0x037F0000, 0, 0, -1, 0, 0, 0) +
           bytesOf(0x17 | (none + std::bit_cast<std::uint32_t>(color)) << 5, none);
}

TEST_F(Importers, Ktx2IsAnImage) {
    LUCIDA_SKIP_IF(!exists(importersFolder() / "bin/lucida-ktx"), "Basis Universal could not be fetched");
    const std::string file = ktxOf({200, 100, 50, 255});
    EXPECT_EQ(decodeByteImage(file), ByteImage(4, 4, {200, 100, 50, 255}));
    EXPECT_EQ(decodedBytes(file), 64U);
    EXPECT_TRUE(contains(errorOf([&] { decodeByteImage(file.substr(0, 165)); }), {"KTX2", "cut short"}));
}

TEST_F(Importers, ReadTheNewerMeshoptCodec) {
    const SharedLibrary library(importersFolder() / "meshopt/lib/libmeshoptimizer.so");
    LUCIDA_SKIP_IF(!library, "it comes through micromamba");
    const std::string vertices = bytesOf(0.0F, 0.0F, 0.0F, 2.0F, 0.0F, 0.0F, 0.0F, 3.0F, 0.0F);
    std::string packed(1000, '\0');
    packed.resize(library.find<size_t(char*, size_t, const char*, size_t, size_t)>("meshopt_encodeVertexBuffer")(
        packed.data(), packed.size(), vertices.data(), 3, 12));
    ASSERT_EQ(packed[0], '\xA1');
    folder.write("m.bin", packed);
    const Model model =
        read("m.gltf", replaced(R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_meshopt_compression"],
        "buffers": [{"uri": "m.bin"}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"extensions": {"KHR_meshopt_compression":
            {"buffer": 0, "byteLength": SIZE, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}}}]})",
                                "SIZE", std::to_string(packed.size())));
    EXPECT_TRUE(spans(model, vec3(0), {2, 3, 0}));
}

TEST_F(Importers, UsdBendsItsSkins) {
    const Model model = usd(R"(def SkelRoot "R" (apiSchemas = ["SkelBindingAPI"]) {
        rel skel:skeleton = </R/S>
        rel skel:animationSource = </R/A>
        def Skeleton "S" {
            uniform token[] joints = ["a", "a/b"]
            uniform matrix4d[] bindTransforms = [((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1)), ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,100,1))]
            uniform matrix4d[] restTransforms = [((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1)), ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,100,1))]
        }
        def SkelAnimation "A" {
            uniform token[] joints = ["a/b"]
            float3[] translations.timeSamples = {10: [(0,0,100)], 34: [(0,0,300)]}
            quatf[] rotations = [(1,0,0,0)]
            half3[] scales = [(1,1,1)]
        }
        def Mesh "M" (apiSchemas = ["SkelBindingAPI"]) {
            uniform token[] skel:joints = ["a/b", "a"]
            int[] primvars:skel:jointIndices = [1, 1, 0, 0] (interpolation = "vertex")
            float[] primvars:skel:jointWeights = [1, 1, 1, 1] (interpolation = "vertex")
        )" + std::string(square) +
                            "}\n}");
    EXPECT_TRUE(spans(model.posed(0, 0.5F), vec3(0), {1, 2, 0}));
}

TEST_F(Importers, ACutFileIsOneLineThatNamesIt) {
    for (const auto& [name, bytes] :
         std::map<std::string, std::string>{{"a.fbx", std::string(fbx)},
                                            {"a.usda", "#usda 1.0\ndef Mesh \"M\" {\n" + std::string(square) + "}"},
                                            {"a.3mf", threeMf(doubling(1))},
                                            {"a.stp", stepAssembly(2)},
                                            {"a.igs", igesPatch()}}) {
        folder.write(name, bytes.substr(0, bytes.size() / 2));
        const Outcome outcome = shell("\"$LUCIDA\" info " + name, folder.path());
        EXPECT_EQ(outcome.status, 1) << name;
        EXPECT_TRUE(contains(outcome.output, {name, "cut short"}));
        EXPECT_EQ(std::ranges::count(outcome.output, '\n'), 1) << outcome.output;
    }
}

TEST_F(Importers, DamageInTheMiddleIsFound) {
    for (auto [name, bytes] :
         std::map<std::string, std::string>{{"a.3mf", threeMf(doubling(1))}, {"a.stp", stepAssembly(2)}}) {
        const std::string file = folder.write(name, bytes.replace(bytes.size() / 6, 100, 100, '?'));
        EXPECT_TRUE(contains(errorOf([&] { readModel(file, "", warnings); }), {"damaged"})) << name;
    }
}

TEST(MissingImporter, IsSetUpAtFirstNeedAndAgainAfterAFailure) {
    const Folder folder;
    const Variable importers("LUCIDA_IMPORTERS", utf8(folder.path()));
    const Variable python("LUCIDA_PYTHON", folder / "python");
    const auto script = [&](std::string_view name, const std::string& body) {
        std::filesystem::permissions(folder.write(name, "#!/bin/sh\n" + body), std::filesystem::perms::owner_all);
    };
    Warnings warnings;
    const auto error = [&] { return errorOf([&] { readModel(folder.write("m.step", "x"), "", warnings); }); };
    script("setup", "echo the network is down; exit 1");
    EXPECT_TRUE(contains(error(), {"network is down", "tried again"}));
    script("cad", "echo lucida error the reader has run; exit 1");
    script("setup", R"(cp "$1/$2" "$1/python")");
    EXPECT_TRUE(contains(error(), {"the reader has run"}));
}

TEST(MissingImporter, SaysHowToGetIt) {
    const Folder folder;
    const Variable importers("LUCIDA_IMPORTERS", utf8(folder.path()));
    const Variable python("LUCIDA_PYTHON", folder / "none");
    Warnings warnings;
    EXPECT_TRUE(contains(errorOf([&] { readModel(folder.write("m.step", "x"), "", warnings); }),
                         {"Open CASCADE", "add_importers"}));
}

}  // namespace

}  // namespace lucida::test
