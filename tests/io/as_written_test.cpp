// CAD, 3MF and FBX files with what their programs really put in them, and files that reach for others.
#include "io/scene/scene_identity.h"
#include "support/importers.h"

namespace lucida::test {
namespace {

using AsWritten = Importers;

std::string stepWith(int balls, std::string_view records) {
    return replaced(stepAssembly(balls), "ENDSEC;END", fmt::format("{}ENDSEC;END", records));
}

TEST_F(AsWritten, AStepPartsUseHasItsOwnColorAndMaterialsKeepTheirFormerNames) {
    const Model model = read("m.stp", stepWith(2, R"(#50=COLOUR_RGB('',1.,0.,0.);#51=FILL_AREA_STYLE_COLOUR('',#50);
        #52=FILL_AREA_STYLE('',(#51));#53=SURFACE_STYLE_FILL_AREA(#52);#54=SURFACE_SIDE_STYLE('',(#53));
        #55=SURFACE_STYLE_USAGE(.BOTH.,#54);#56=SHAPE_REPRESENTATION('',(#111),#6);#57=SHAPE_DEFINITION_REPRESENTATION(#115,#56);
        #58=PRESENTATION_STYLE_BY_CONTEXT((#55),#56);#59=OVER_RIDING_STYLED_ITEM('',(#58),#18,#47);
        #60=MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(#59),#6);)"));
    EXPECT_TRUE(near(colorOf(model, 0), {0, 1, 0}));
    EXPECT_TRUE(near(colorOf(model, 1), {1, 0, 0}));
    const Scene scene =
        sceneOf(R"("objects": [{"file": "m.stp", "overrides": {"mat_1": {"metallic": 1}}}])", folder.path());
    EXPECT_EQ(scene.objects[0].overrides.at("red FF0000").metallic, 1);
}

TEST_F(AsWritten, AStepSaysWhichOfItsFilesIsMissing) {
    read("m.stp", stepWith(1, "#50=DOCUMENT_FILE('lid.stp','',$,$,'',$);"));
    EXPECT_TRUE(contains(warnings.at(0), {"lid.stp", "not found"}));
}

TEST_F(AsWritten, WhatCadFilesHideStaysHidden) {
    const auto isEmpty = [](const Model& model) {
        return model.pieces.empty() || model.pieces[0].mesh->triangles.empty();
    };
    EXPECT_TRUE(isEmpty(read("m.stp", stepWith(1, "#50=INVISIBILITY((#47));"))));
    EXPECT_TRUE(isEmpty(
        read("m.stp", stepWith(1, "#50=PRESENTATION_LAYER_ASSIGNMENT('Off','',(#18));#51=INVISIBILITY((#50));"))));
    EXPECT_TRUE(
        contains(errorOf([&] { read("m.igs", replaced(igesPatch(), "000000000", "001000000")); }), {"no shapes"}));
}

TEST_F(AsWritten, AStepMayBePackedTessellatedAndInACodePage) {
    std::string text =
        replaced(stepWith(1, R"(#50=COORDINATES_LIST('',3,((0.,0.,0.),(100.,0.,0.),(0.,0.,100.)));
        #51=TRIANGULATED_FACE('',#50,3,(),$,(),((1,2,3)));#52=TESSELLATED_SHELL('',(#51),$);)"),
                 "ADVANCED_BREP_SHAPE_REPRESENTATION('',(#10,#18)", "TESSELLATED_SHAPE_REPRESENTATION('',(#10,#52)");
    folder.write("m", replaced(text, "'Ball','Ball'", "'T\xFCr','T\xFCr'"));
    ASSERT_EQ(shell("gzip -c m > m.stpZ", folder.path()).status, 0);
    const Model model = readModel(folder / "m.stpZ", "", warnings);
    EXPECT_TRUE(spans(model, vec3(0), {1, 1, 0}));
    EXPECT_EQ(model.parts.at(1).name, "Tür");
}

TEST_F(AsWritten, ASlicersProjectHasItsFilamentsPaintAndModifiers) {
    std::filesystem::create_directory(folder / "Metadata");
    folder.write("Metadata/Slic3r_PE.config", "; filament_colour = #FF0000;#0000FF;#00FF00\n");
    folder.write("Metadata/Slic3r_PE_model.config", R"(<config><object id="1"><metadata key="extruder" value="2"/>
        <volume firstid="2" lastid="2"><metadata key="volume_type" value="ParameterModifier"/>
        <slic3rpe:text text="Hi"/></volume></object></config>)");
    const Model model = read("m.3mf", threeMf(R"(<resources><object id="1"><mesh>
        <vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="0" z="2"/></vertices><triangles>
        <triangle v1="0" v2="1" v3="2"/><triangle v1="0" v2="2" v3="1" paint_color="0C"/><triangle v1="1" v2="2" v3="0"/>
        </triangles></mesh></object></resources><build><item objectid="1"/></build>)"));
    ASSERT_EQ(model.pieces.at(0).mesh->triangles.size(), 2U);
    EXPECT_TRUE(near(colorOf(model, 0, 0) + 2.0F * colorOf(model, 0, 1), {0, 2, 1}));
}

TEST_F(AsWritten, PartsThatShareAMeshKeepTheirOwnFilaments) {
    std::filesystem::create_directory(folder / "Metadata");
    folder.write("Metadata/project_settings.config", R"({"filament_colour": ["#FF0000", "#0000FF"]})");
    folder.write("Metadata/model_settings.config", R"(<config><object id="2"><part id="1"/>
        <part id="1"><metadata key="extruder" value="2"/></part></object></config>)");
    const Model model = read("m.3mf", threeMf(replaced(doubling(1), R"(pid="99" pindex="0")", "")));
    EXPECT_TRUE(near(colorOf(model, 0), {1, 0, 0}));
    EXPECT_TRUE(near(colorOf(model, 1), {0, 0, 1}));
}

TEST_F(AsWritten, AnIgesNameMayBeInACodePage) {
    const std::string named = replaced(igesPatch(), "       2       0" + std::string(32, ' '),
                                       fmt::format("       2       0{:>24}       0", "T\xFCr"));
    EXPECT_TRUE(contains(read("m.igs", named).parts.back().name, {"Tür"}));
}

TEST_F(AsWritten, ThreeMfMixesItsLayers) {
    const std::string layers = R"(<m:colorgroup id="98"><m:color color="#0000FF80"/></m:colorgroup>
        <m:multiproperties id="97" pids="99 98"><m:multi pindices="0 0"/></m:multiproperties><object id="1" name="Sheet" pid="97")";
    const Model model =
        read("m.3mf", threeMf(replaced(doubling(1), R"(<object id="1" name="Sheet" pid="99")", layers)));
    EXPECT_TRUE(near(colorOf(model, 0), glm::mix(vec3(0.2159F, 1, 0), vec3(0, 0, 1), 0.502F), 2e-3F));
}

TEST_F(AsWritten, FbxHasItsFactorVertexColorsAndTiling) {
    std::string text =
        replaced(std::string(fbx), R"(0.5,0,0 })", "0.5,0,0\nP: \"DiffuseFactor\", \"Number\", \"\", \"A\", 0.8 }");
    EXPECT_TRUE(near(colorOf(read("m.fbx", text), 0), {0.4F, 0, 0}));
    const std::string painted = replaced(text, "1,2,3,-1 }", R"(1,2,3,-1 }
        LayerElementColor: 0 { MappingInformationType: "AllSame"
            ReferenceInformationType: "Direct"
            Colors: *4 { a: 0,1,1,1 } })");
    EXPECT_TRUE(near(colorOf(read("m.fbx", painted), 0), vec3(0)));
    const std::string encoded = replaced(replaced(painted, "a: 0,1,1,1", "a: 0.5,1,1,1"), "FBXVersion: 7400",
                                         "FBXVersion: 7400\nCreator: \"Blender (stable FBX IO) - 4.2\"");
    EXPECT_NEAR(read("m.fbx", encoded).pieces.at(0).mesh->colors.at(0).r, 0.214F, 1e-3F);
    folder.write("c.png", pngWithAlpha(chart()));
    text = replaced(text, "  AnimationStack:", R"(Texture: 40, "Texture::", "" { RelativeFilename: "c.png"
        Properties70: { P: "Scaling", "Vector", "", "A", 4,4,1 } }
        AnimationStack:)");
    text = replaced(text, "Connections: {", "Connections: {\nC: \"OP\",40,4,\"DiffuseColor\"\n");
    EXPECT_EQ(read("m.fbx", text).materials.at(0).material.textures.at(Slot::Color).transform[0][0], 4);
    text = replaced(text, "FBXVersion: 7400", "FBXVersion: 7400\nCreator: \"Blender (stable FBX IO) - 4.2\"");
    EXPECT_EQ(read("m.fbx", text).materials.at(0).material.textures.at(Slot::Color).transform[0][0], 0.25F);
}

TEST_F(AsWritten, AConversionIsKeptUntilAFileThatItNeedsChanges) {
    const auto cube = [&](int size) {
        folder.write("part.usda", fmt::format("#usda 1.0\ndef Cube \"C\" {{\ndouble size = {}\n}}", size));
    };
    const std::string top = "def \"A\" (references = @part.usda@</C>) {}\ndef Points \"Dust\" {}";
    cube(200);
    usd(top);
    {
        const Variable python("LUCIDA_PYTHON", folder / "none");
        EXPECT_TRUE(spans(usd(top), vec3(-1), vec3(1)));
        EXPECT_EQ(warnings.size(), 2U);
    }
    cube(400);
    EXPECT_TRUE(spans(usd(top), vec3(-2), vec3(2)));
}

TEST_F(AsWritten, ARenderFromTheFirstImportersGoesOnWithTheSameModel) {
    const auto identityWith = [&](int balls) {
        folder.write("m.stp", stepAssembly(balls));
        return identityOf(
            sceneOf(R"("camera": {"position": [0, 0, 5], "target": [0, 0, 0]}, "objects": [{"file": "m.stp"}])",
                    folder.path()));
    };
    const std::string earlier = replaced(replaced(identityWith(1), R"("importers":2,)", ""), "green 00FF00", "mat_0");
    EXPECT_EQ(differenceBetween(earlier, identityWith(1)), "");
    EXPECT_NE(differenceBetween(earlier, identityWith(2)), "");
}

TEST_F(AsWritten, APipeIsNotReadAndTheWorkingFolderHasNoModules) {
    ASSERT_EQ(shell("mkfifo pipe.usda", folder.path()).status, 0);
    EXPECT_TRUE(contains(errorOf([&] { read("a.usda", "#usda 1.0\n(subLayers = [@pipe.usda@])"); }), {"regular file"}));
    const auto refersToPipe = [&](const std::string& name, const std::string& text) {
        return contains(errorOf([&] { read(name, text); }), {"regular file"});
    };
    EXPECT_TRUE(refersToPipe("a.usda", "#usda 1.0\n(subLayers = [@pipe.usda:SDF_FORMAT_ARGS:a=b@])"));
    folder.write("inner.usda", "#usda 1.0\n(subLayers = [@`${V}`@])");
    EXPECT_TRUE(refersToPipe(
        "a.usda", "#usda 1.0\n(expressionVariables = {string V = \"pipe.usda\"}\nsubLayers = [@inner.usda@])"));
    folder.write("inner.stp", stepWith(1, "#50=DOCUMENT_FILE('pipe.usda','',$,$,'',$);"));
    EXPECT_TRUE(refersToPipe("a.stp", stepWith(1, "#50=DOCUMENT_FILE('inner.stp','',$,$,'',$);")));
    folder.write("numpy.py", "raise SystemExit(7)");
    folder.write("b.usda", "#usda 1.0\ndef Cube \"C\" {}");
    EXPECT_EQ(shell("PYTHONPATH=:. \"$LUCIDA\" info b.usda", folder.path()).status, 0);
}

TEST_F(AsWritten, AFileOutsideTheModelsFolderIsAWarningOrRefused) {
    std::filesystem::create_directory(folder / "in");
    folder.write("secret", bytesOf(0.0F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F));
    folder.write("secret.usda", "#usda 1.0\ndef Cube \"C\" {}");
    std::filesystem::create_symlink(folder / "secret", folder / "in/link.mtl");
    const std::map<std::string, std::string> models{
        {"in/m.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "../secret"}]})"},
        {"in/m.obj", "mtllib link.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"},
        {"in/m.usda", "#usda 1.0\n(subLayers = [@../secret.usda@])"}};
    for (const auto& model : models) {
        warnings.clear();
        read(model.first, model.second);
        EXPECT_TRUE(contains(warnings.at(0), {"outside its own folder"}));
        const Variable refusal("LUCIDA_OUTSIDE_FILES", "refuse");
        EXPECT_TRUE(contains(errorOf([&] { read(model.first, model.second); }), {"outside its own folder"}));
    }
}

}  // namespace
}  // namespace lucida::test
