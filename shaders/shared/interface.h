// What the host sets for a kernel, in the subset that C++ and GLSL share.

// A feature says only that code is present. A kernel with more of them than a scene needs renders the same picture.
const uint FEATURE_MESHES = 0u;
const uint FEATURE_SPHERES = 1u;
const uint FEATURE_PLANES = 2u;
const uint FEATURE_NORMALS = 3u;
const uint FEATURE_COLORS = 4u;
const uint FEATURE_ALPHA = 5u;
const uint FEATURE_CULLING = 6u;
const uint FEATURE_PHONG = 7u;
const uint FEATURE_MIRROR = 8u;
const uint FEATURE_GLASS = 9u;
const uint FEATURE_ROUGH_REFRACTION = 10u;
const uint FEATURE_ABSORPTION = 11u;
const uint FEATURE_PBR = 12u;
const uint FEATURE_TRANSMISSION = 13u;  // through a thin sheet, glossy or diffuse
const uint FEATURE_CLEARCOAT = 14u;
const uint FEATURE_SHEEN = 15u;
const uint FEATURE_ANISOTROPY = 16u;
const uint FEATURE_IRIDESCENCE = 17u;
const uint FEATURE_DISPERSION = 18u;
const uint FEATURE_SKY_IMAGE = 19u;
const uint FEATURE_SUNS = 20u;
const uint FEATURE_PLANE_LIGHTS = 21u;
const uint FEATURE_TRIANGLE_LIGHTS = 22u;
const uint FEATURE_SPHERE_LIGHTS = 23u;
const uint FEATURE_POINT_LIGHTS = 24u;
const uint FEATURE_VARYING_LIGHTS = 25u;  // emitters with a texture, colours or holes
const uint FEATURE_MANY_SHADOW_RAYS = 26u;
const uint FEATURE_UNIFORM_SAMPLING = 27u;
const uint FEATURE_WIDE_FILTER = 28u;
const uint FEATURE_GUIDING = 29u;
const uint FEATURE_LENS = 30u;
const uint FEATURE_BOUNCE_LAYERS = 31u;
const uint FEATURE_SHORT_TEXTURES = 32u;
const uint FEATURE_HALF_TEXTURES = 33u;
const uint FEATURE_NESTING = 34u;     // solids that overlap, and media
const uint FEATURE_SCATTERING = 35u;  // inside something
const uint FEATURE_SUBSURFACE = 36u;
const uint FEATURE_CLEAR_SHEETS = 37u;
const uint FEATURE_SEE_THROUGH = 38u;  // the background may show behind something
const uint FEATURE_CAUSTICS = 39u;
const uint FEATURE_PHOTON_KERNEL = 40u;   // unlike the others, it makes another kernel: one whose paths are photons
const uint FEATURE_OBJECT_DETAILS = 41u;  // a scene's own maps, and labels
const uint FEATURE_LABELS = 42u;
const uint FEATURE_AREA_LIGHTS = 43u;
const uint FEATURE_CATCHER_REFLECTION = 44u;
const uint FEATURE_COUNT = 45u;

// Binding points, as macros because GLSL 4.30 wants literals there. It promises a compute shader 16 textures.
#define UNIT_NODES 0
#define UNIT_PRIMITIVES 1
#define UNIT_CORNERS 2
#define UNIT_VERTICES 3
#define UNIT_OBJECTS 4
#define UNIT_LIGHTS 5
#define UNIT_SKY 6
#define UNIT_SKY_DENSITY 7
#define UNIT_SKY_STEPS 8
#define UNIT_ALBEDO 9
#define UNIT_GUIDE 10
#define UNIT_ATLASES 11  // to 14
#define UNIT_PHOTONS 15
#define UNIT_INPUT 11  // in develop/, where the layers have the first units
#define UNIT_SECOND_INPUT 12
#define UNIT_SPARED 13

#define IMAGE_ACCUMULATION 0
#define IMAGE_GUIDE_SUMS 1
#define IMAGE_GUIDE_TABLE 2
#define IMAGE_FIRST 3  // the layers that the pass at hand works on
#define IMAGE_SECOND 4
#define IMAGE_THIRD 5
#define IMAGE_PHOTONS 6
#define BLOCK_SCENE 0
#define BLOCK_FRAME 1
#define STORAGE_COUNTERS 0
#define STORAGE_PATCHES 1
#define STORAGE_PATHS 2
#define STORAGE_RESULTS 3
#define STORAGE_QUEUES 4

const uint PATCH_SIDE = 16u;
const uint PATCH_PIXELS = PATCH_SIDE * PATCH_SIDE;
const uint MOST_PASSES = 16u;  // of one job

// The table of directional albedos: see bsdf/albedo.glsl.
const int ALBEDO_SIDE = 32;
const int ALBEDO_STEPS = 5;
const int ALBEDO_LAYERS = ALBEDO_STEPS * ALBEDO_STEPS;

// The grid of light/guide.glsl.
const uint GUIDE_CELLS = 16384u;
const uint GUIDE_CELLS_PER_LANE = 16u;  // in kernels/guide.comp
const uint GUIDE_LEVELS = 4u;
const uint GUIDE_SIDE = 1u << GUIDE_LEVELS;
const uint GUIDE_BINS = GUIDE_SIDE * GUIDE_SIDE;
const uint GUIDE_TEXELS = 1u + (GUIDE_BINS - 1u) / 3u;
const float SURVEY_UNIT = 16.0f;  // an octave, in the survey's sums

// The map of light/photon_map.glsl.
const uint PHOTON_CELL_WORDS = 5u;

const float SHARP_LIGHT_PDF = 30.0f;  // per steradian; a light that is sampled less densely sends no photons

// The options of kernels/compose.comp.
const int COMPOSE_MATTE = 1;
const int COMPOSE_ALPHA = 2;
const int COMPOSE_DENOISED = 4;

const uint SAMPLING_MIS = 0u;
const uint SAMPLING_BSDF = 1u;
const uint SAMPLING_UNIFORM = 2u;

// These two are uniform blocks, laid out as std140.
struct SceneBlock {
    uint root;           // of the top level
    uint firstInstance;  // among the primitives
    uint firstPlane;     // among the instances
    uint planeCount;
    vec3 skyScale;  // the colour of a uniform sky, or the multiplier of an image
    uint skyHasImage;
    vec2 skyTurn;  // cosine and sine
    uvec2 skyCells;
    uint firstMaterial;  // these two follow the instances in their table
    uint firstMap;
    uint firstCluster;  // and these the lights
    uint firstLookup;
    uint firstCaster;
    uint casterCount;
    uint firstCasterFace;
    uint nests;         // solids may overlap
    uint distantCount;  // the first lights are the distant ones
    uint hasLocalLights;
    float distantIrradiance;
    float skyShare;   // among the distant lights
    vec3 subjectLow;  // the bounds of all but the catchers
    uint firstDetails;
    vec3 subjectHigh;
    uint firstLabel;
    uvec3 unused;
    uint areaLightCount;  // they follow the distant lights
};

struct FrameBlock {
    vec3 eye;
    float aperture;
    vec3 right;
    float focusDistance;
    vec3 up;
    float halfHeight;  // of the picture on the plane in focus
    vec3 forward;
    uint orthographic;
    vec3 background;
    uint hidesSky;
    uvec4 eyeInterior;  // see transport/interior.glsl
    uvec2 filmSize;
    uvec2 origin;  // of the region of the film that is being rendered
    uvec2 size;
    uint blades;  // 0: a circle
    float bladeTurn;
    uint wideFilter;
    uint seed;
    uint maxBounces;
    uint onlyBounce;  // or NONE
    uvec2 sampling;   // left and right of the film's middle
    uint lightSamples;
    float indirectClamp;
    uint firstSample;     // of this job, in the sequence
    uint samplesTaken;    // before this job
    float guideDistance;  // the scene's typical distance and radiance, from the survey
    float guideRadiance;
    uint surveying;
    uint training;
    uint guiding;
    uint discardsLight;  // the samples only train the guide
    uint bounceLayers;   // how many parts of the light are kept apart: 0, 1 or 3
    uint three;          // a 3 that the compiler cannot see
    uint firstPatch;     // of this job; or its first row
    uint patches;
    uint passes;
    uint seesThroughGlass;
    uint photons;      // of a pass; 0 if there are none
    float photonUnit;  // of flux, in the map
    float maxCasterRoughness;
    float cellSide;       // of this pass's grid of photons, at the distance in focus
    float levelShift;     // where its cells double in size, in octaves of distance
    float cellShrinking;  // its side over that of the first pass
    vec4 gridX;           // its axes, each with a shift in cells
    vec4 gridY;
    vec4 gridZ;
};

// What a dispatch reports.
struct Counters {
    uint taken;  // of the job's pixels, from its queue
    uint rays;
    uint discarded;   // samples that were not finite
    uint unfinished;  // invocations that stopped before their work was done
    uint surveyed;    // paths that found light, with the sums of their logarithms
    int logDistances;
    int logRadiances;
};

// The queues of schedule/wavefront.comp, in the order of a round. The start has none, and runs once.
// As macros, so that a kernel is compiled without the other stages.
#define QUEUE_INTERSECT 0
#define QUEUE_MEDIUM 1
#define QUEUE_SHADE 2
#define QUEUE_SHADOW 3
#define QUEUE_FINISH 4
#define QUEUE_START 5
#define QUEUE_COUNT 6

// It begins as glDispatchComputeIndirect wants it.
struct Queue {
    uint groups;
    uint groupRows;
    uint groupLayers;
    uint count;
};
