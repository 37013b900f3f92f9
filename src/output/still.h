#pragma once

#include "core/stopwatch.h"
#include "output/picture_files.h"
#include "output/shutter.h"
#include "render/history.h"

namespace lucida {

struct StillOptions {
    std::vector<Path> outputs;
    // The first stop that is reached counts. With neither, nor `render.noise`, the scene's `still.samples` does.
    std::optional<int> samples;
    std::optional<double> seconds;
    int firstSample = 0;
    bool hasLayers = false;
    Path statistics;  // where a command writes its figures; none if empty
    Path checkpoint;  // none if empty
    double checkpointSeconds = 60;
    std::optional<int> mostPixels;  // at once; by default what takes about 2 GB
    Shutter shutter;
    std::optional<MovingFrame> live;  // makes it the picture that the viewer shows while things move
    bool steadies = true;             // lets the frames of a denoised film draw on each other
};

// What a frame of a sequence draws on besides its own samples.
struct EarlierFrames {
    History* history = nullptr;    // for a live picture
    Steadier* steadier = nullptr;  // makes it a steady frame
    int number = 0;                // the frame's own
};

// Renders a scene to files, a little at a time. A large picture goes in tiles, each finished before the next.
class Still {
public:
    // The renderer and the darkroom are borrowed, so that what they have built serves the next picture too. Without
    // outputs, a picture is rendered only for the sake of later frames.
    Still(Renderer& renderer, Darkroom& darkroom, Scene scene, StillOptions options, Warnings& warnings,
          EarlierFrames earlier = {});

    // Whether a picture is small enough for the layers of a steady frame, which is made in one piece.
    static bool canBeSteady(const Scene& scene, const StillOptions& options, const gl::Device& device);

    // Works for about `seconds`. Returns whether the files are written.
    bool advance(double seconds);
    // Takes no more samples: `advance` goes on to save what there is.
    void stop() { isStopped_ = true; }

    // Saves the checkpoint, if there is one, for a render that is given up without a picture. A failure is a warning.
    void suspend();

    double fraction() const;
    bool isWritten() const { return stage_ == Stage::Written; }
    bool isDeveloping() const { return stage_ != Stage::Sampling; }
    // The samples of the first tile, and the rest summed over all.
    Renderer::Progress progress() const;
    const Scene& scene() const { return scene_; }
    Region region() const { return *request_.region; }  // of the film that the renderer has

private:
    enum class Stage { Sampling, CatchingUp, Developing, Written };

    bool hasCheckpoint() const;  // of the tile at hand
    void chooseSubdivision();
    int samplesAPass() const { return request_.subdivision * request_.subdivision; }  // for each pixel
    int mostPasses() const;
    void beginTile();
    bool hasEnough() const;
    void sample(double seconds);
    void followShutter();
    void beginDeveloping();
    void openFiles();
    void keepTile();
    void nextTile();

    Renderer& renderer_;
    Darkroom& darkroom_;
    EarlierFrames earlier_;
    Scene scene_;
    StillOptions options_;
    Warnings& warnings_;
    std::string identity_;
    std::vector<Region> tiles_;
    oidn::Tiling tiling_;

    size_t tile_ = 0;
    Request request_;
    std::optional<double> moment_;  // of the scene that the renderer has
    Stage stage_ = Stage::Sampling;
    bool isStopped_ = false;
    Stopwatch sinceCheckpoint_;
    Renderer::Progress finished_;  // of the tiles before this one
    bool hasLostCheckpoint_ = false;
    bool hasCounts_ = false;
    bool hasGaps_ = false;
    Raster<vec4> preview_;
    Channels band_;
    std::optional<PictureFiles> files_;
};

}  // namespace lucida
