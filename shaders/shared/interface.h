// What the host sets for a kernel, in the subset that C++ and GLSL share.
#include "shared/records.h"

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
const uint FEATURE_SCATTERING = 35u;  // inside a medium or a solid
const uint FEATURE_SUBSURFACE = 36u;
const uint FEATURE_CLEAR_SHEETS = 37u;
const uint FEATURE_SEE_THROUGH = 38u;  // the background may show behind something
const uint FEATURE_CAUSTICS = 39u;
const uint FEATURE_PHOTON_KERNEL = 40u;   // unlike the others, it changes the kernel: its paths are photons
const uint FEATURE_OBJECT_DETAILS = 41u;  // a scene's own maps, and labels
const uint FEATURE_LABELS = 42u;
const uint FEATURE_AREA_LIGHTS = 43u;
const uint FEATURE_CATCHER_REFLECTION = 44u;
const uint FEATURE_FILTERED_PLANES = 45u;  // an infinite plane that some rays pass unseen
const uint FEATURE_CURVED_VIEW = 46u;      // a distorted, fisheye or panoramic one
const uint FEATURE_LIGHT_IMAGES = 47u;     // profiles, and the maps of area lights
const uint FEATURE_LIGHT_LINKS = 48u;
const uint FEATURE_LIGHT_GROUPS = 49u;
const uint FEATURE_ROUNDED_EDGES = 50u;
const uint FEATURE_DEEP_LIGHT_TREE = 51u;  // more lights than the tree's root holds
const uint FEATURE_COUNT = 52u;

// In the order of lucida::Projection.
const uint VIEW_PERSPECTIVE = 0u;
const uint VIEW_ORTHOGRAPHIC = 1u;
const uint VIEW_FISHEYE = 2u;
const uint VIEW_PANORAMA = 3u;

const uint GROUP_OF_SKY = 1u;

// Work is handed out in square patches of pixels.
const uint PATCH_SIDE = 16u;
const uint PATCH_PIXELS = PATCH_SIDE * PATCH_SIDE;
const uint MOST_PASSES = 16u;  // in one job

const uint MOST_EVENTS = 1024u;  // after which a path in a medium ends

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
const float SURVEY_UNIT = 16.0f;  // the fixed-point value of one octave in the survey's sums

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

// These two are uniform blocks, laid out as std140. The first describes the scene's tables.
struct SceneBlock {
    uint root;           // the top-level BVH's root node
    uint firstInstance;  // where the top level's primitives begin, after those of the meshes
    uint firstPlane;     // the first of the instances that are infinite planes, which are in no BVH
    uint planeCount;
    vec3 skyScale;  // the radiance of a uniform sky, or the multiplier of its image
    uint skyHasImage;
    vec2 skyTurn;    // the cosine and sine of the sky's rotation
    uvec2 skyCells;  // the size of its sampling table
    // Each `first` is where one kind of record begins in the table that it shares, counted in records of that kind.
    uint firstMaterial;
    uint firstMap;
    uint firstCluster;
    uint firstLookup;
    uint firstCaster;
    uint casterCount;
    uint firstCasterFace;
    uint nests;         // whether solids may overlap, so that paths must track which they are inside
    uint distantCount;  // the list of lights begins with this many distant ones
    uint hasLocalLights;
    float distantIrradiance;
    float skyShare;   // the sky's probability among the distant lights
    vec3 subjectLow;  // with subjectHigh, the bounds of everything but the shadow catchers
    uint firstDetails;
    vec3 subjectHigh;
    uint firstLabel;
    uvec2 looseMaterials;  // Instance::filteredMaterials and clearMaterials, of all triangles that are in no mesh
    uint firstLight;
    uint areaBoxCount;
    uint firstAreaBox;
    uint lightGroups;  // 0 if their light is not kept apart
    uint firstMix;
    uint unused;
    LightCluster rootClusters[4];  // a copy of the light tree's root, which needs no fetch
};

// The camera, the render settings, and the job at hand.
struct FrameBlock {
    vec3 eye;
    float aperture;
    vec3 right;
    float focusDistance;
    vec3 up;
    float halfHeight;  // half the picture's height on the plane in focus
    vec3 forward;
    uint view;  // a VIEW_*
    vec3 background;
    uint hidesSky;
    vec2 shift;  // right and down, in half heights of the picture
    float pixelAspect;
    float halfAngle;  // of a fisheye's height
    vec3 radialDistortion;
    uint keepsGroups;  // whether this kernel's paths add their light to the groups
    vec2 tangentialDistortion;
    float bulbDistance;   // a light counts as small if it looks so from here; 0 without lampshades
    uint isUnderOpenSky;  // see leastLocalChance in light/tree.glsl
    vec4 solid;           // the colour of a solid background, and whether there is one
    uvec4 eyeInterior;    // the solids that the camera is inside: see transport/interior.glsl
    uvec2 filmSize;
    uvec2 origin;  // with `size`, the region of the film that is being rendered
    uvec2 size;
    uint blades;  // 0 for a round aperture
    float bladeTurn;
    uint wideFilter;
    uint seed;
    uint maxBounces;
    uint onlyBounce;  // or NONE
    uvec2 sampling;   // the sampling modes left and right of the film's middle
    uint lightSamples;
    float indirectClamp;
    uint firstSample;     // the index in the sample sequence of this job's first pass
    uint samplesTaken;    // how many samples each pixel has before this job
    float guideDistance;  // the scene's typical distance and radiance, which scale the guide's grid and its sums
    float guideRadiance;
    uint surveying;      // whether paths are measuring those two
    uint training;       // whether paths record training samples for the guide
    uint guiding;        // whether paths sample directions from the guide
    uint discardsLight;  // whether the samples are kept off the film, as when they only train the guide
    uint pathLayers;     // how many of the layers that paths write are in use
    uint three;          // a 3 that the compiler cannot see, for loops that must not be unrolled
    uint firstPatch;     // the job's first patch; for a layer kernel, its first row
    uint patches;
    uint passes;
    uint seesThroughGlass;
    uint photons;              // how many each pass traces; 0 if there are none
    float photonUnit;          // the flux that one count in the photon map stands for
    float maxCasterRoughness;  // glossy metals that are smoother than this cast caustics
    float cellSide;            // the side of the photon grid's cells in this pass, at the distance in focus
    float levelShift;          // shifts the distances at which the cells double in size, in octaves
    float cellShrinking;       // cellSide divided by that of the first pass
    vec4 gridX;                // the grid's axes, each with a shift in cells
    vec4 gridY;
    vec4 gridZ;
    uint firstRank;     // with `skippedRanks`, which pixels get a path: see schedule/job.glsl
    uint skippedRanks;  // 0 if all do
    uint refinement;    // for kernels/cues.comp: 0 for a pass's own cues, or else the number of an extra walk
    uint sweeps;        // how many dispatches over the whole picture that kernel has had before this one
};

// A ray for kernels/probe.comp, and what that finds.
struct Probe {
    vec3 origin;
    float depth;  // For a camera's ray along the view axis, and for another along the ray.
    vec3 direction;
    uint instance;  // NONE for a miss.
    vec3 position;
    uint triangle;  // Its index in its mesh.
    vec3 normal;    // The smooth normal, on the side that the ray came from.
    uint material;
    vec2 weights;  // Barycentric, of the triangle's second and third corner.
    uint owner;    // For kernels/next_owner.comp, counted from 1.
    uint padding;
};

// What a job reports to the host.
struct Counters {
    uint taken;  // how many of the job's pixels, or of its patches, have been handed out
    uint rays;
    uint discarded;   // samples that were not finite
    uint unfinished;  // invocations that the driver stopped before their work was done
    uint surveyed;    // surveying paths that found light, with the sums of the logarithms of what they found
    int logDistances;
    int logRadiances;
    uint finishedGroups;  // of the wavefront's present dispatch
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

const uint PATH_ROWS = 23u;  // the uvec4s that a wavefront stores for each path

// The first three members are the arguments of glDispatchComputeIndirect.
struct Queue {
    uint groups;
    uint groupRows;
    uint groupLayers;
    uint count;
};
