#include "output/still.h"

#include "io/scene/scene_identity.h"
#include "io/scene/scene_writer.h"
#include "output/checkpoint.h"
#include "output/cryptomatte.h"
#include "output/layer_channels.h"
#include "output/preview.h"

namespace lucida {
namespace {

constexpr oidn::Tiling builtinTiling{.overlap = 96};
constexpr int mostPlainPixels = 8192 * 4320;
constexpr int mostLayeredPixels = 4096 * 2304;

// Whole rows of tiles, since files are written by rows. One row of them has at most `mostPixels`.
std::vector<Region> tilesOf(ivec2 film, int mostPixels, int textureSide, int margin) {
    if (std::int64_t{film.x} * film.y <= mostPixels && std::max(film.x, film.y) <= textureSide) return {{{0, 0}, film}};
    const int side = textureSide - 2 * margin;
    const ivec2 most(side, std::clamp(mostPixels / film.x, 1, side));
    const ivec2 counts = (film + most - 1) / most;
    return piecesOf(film, (film + counts - 1) / counts);
}

bool isOnePiece(ivec2 size, const StillOptions& options, const gl::Device& device) {
    return tilesOf(size, options.mostPixels.value_or(mostLayeredPixels), device.textureSide, 0).size() == 1;
}

// So much of its neighbours is rendered with a tile as the denoiser looks at.
Region regionAround(Region tile, oidn::Tiling tiling, ivec2 film) {
    const ivec2 origin = glm::max(tile.origin - tiling.overlap, 0) / tiling.alignment * tiling.alignment;
    const ivec2 end =
        (tile.origin + tile.size + tiling.overlap + tiling.alignment - 1) / tiling.alignment * tiling.alignment;
    return {origin, glm::min(end, film) - origin};
}

}  // namespace

Still::Still(Renderer& renderer, Darkroom& darkroom, Scene scene, StillOptions options, Warnings& warnings,
             EarlierFrames earlier)
    : renderer_(renderer),
      darkroom_(darkroom),
      earlier_(earlier),
      scene_(std::move(scene)),
      options_(std::move(options)),
      warnings_(warnings) {
    checkOutputs(options_.outputs, scene_.film.size());
    if (!options_.checkpoint.empty()) checkWritable(options_.checkpoint);
    if (hasCheckpoint()) std::ranges::for_each(options_.outputs, removeDrafts);
    scene_.still.denoiser = Darkroom::available(scene_.still.denoiser);
    if (!options_.samples && !options_.seconds && scene_.render.noise == 0) options_.samples = scene_.still.samples;
    if (anyIs(options_.outputs, ImageFormat::Exr) || !options_.checkpoint.empty())
        identity_ = identityOf(scene_, options_.shutter.share);

    request_ = {.firstSample = options_.firstSample, .tracksNoise = !options_.checkpoint.empty()};
    if (options_.hasLayers) {
        request_.splitsBounces = request_.identifies = true;
        request_ = withSurfaceLayers(request_);
        request_.rankSamples = request_.surfaceSamples;
    }
    if (scene_.still.denoiser != Denoiser::None)
        request_ = earlier_.steadier != nullptr ? withSteadying(request_) : withDenoising(request_);
    request_.moving = options_.live;
    if (options_.live) request_ = withHistory(request_, options_.live->share == 1);
    const bool isPlain = !request_.tracksNoise && !options_.hasLayers && !needsMatte(scene_);
    const int mostPixels = options_.mostPixels.value_or(isPlain ? mostPlainPixels : mostLayeredPixels);
    const int side = renderer_.device().textureSide;
    tiles_ = tilesOf(scene_.film.size(), mostPixels, side, builtinTiling.overlap);
    if (options_.live && tiles_.size() > 1)
        throw Error("a live picture is made in one piece, and this one is too large for that");
    if (options_.live) earlier_.history->beginFrame(scene_, options_.live->share);
    if (tiles_.size() > 1 && scene_.still.denoiser != Denoiser::None)
        tiling_ = scene_.still.denoiser == Denoiser::Oidn ? oidn::tiling() : builtinTiling;
    const int margin = tiling_.overlap + tiling_.alignment - 1;
    if (std::max(tiles_[0].size.x, tiles_[0].size.y) + 2 * margin > side)
        tiles_ = tilesOf(scene_.film.size(), mostPixels, side, std::max(margin, builtinTiling.overlap));
    if (tiles_.size() > 1 && scene_.film.display.needsOverview())  // no tile sees the whole picture
        preview_ = renderPreview(renderer_, darkroom_, scene_, warnings_).read<vec4>();
    if (tiles_.size() == 1) chooseSubdivision();
    beginTile();
}

// A denoiser has the most trouble with pixels that several things share, so a steady frame spreads its samples over
// 2 x 2 subpixels. It cannot with motion blur, which needs a pass for each of its moments, or with the layers of a
// file, which cannot be joined as light can. With many samples there is no need. A checkpoint goes on as it was begun.
void Still::chooseSubdivision() {
    const int samples = options_.samples.value_or(0);
    const ivec2 size = 2 * scene_.film.size();
    const bool gains = earlier_.steadier != nullptr && samples % 4 == 0 && samples >= 8 && samples <= 64 &&
                       options_.shutter.share == 0 && !options_.hasLayers &&
                       isOnePiece(size, options_, renderer_.device());
    request_.subdivision = hasCheckpoint() ? subdivisionOfCheckpoint(options_.checkpoint) : gains ? 2 : 1;
}

int Still::mostPasses() const {
    return (options_.samples.value_or(limits::samples) + samplesAPass() - 1) / samplesAPass();
}

bool Still::canBeSteady(const Scene& scene, const StillOptions& options, const gl::Device& device) {
    return isOnePiece(scene.film.size(), options, device);
}

bool Still::hasCheckpoint() const {
    std::error_code ignored;
    return !options_.checkpoint.empty() &&
           std::filesystem::exists(checkpointOfTile(options_.checkpoint, tile_), ignored);
}

void Still::beginTile() {
    request_.region = regionAround(tiles_[tile_], tiling_, scene_.film.size());
    if (tiling_.overlap > 0 && hasCheckpoint()) {  // version 0.1 gave either denoiser the built-in one's margin
        const Region narrow = regionAround(tiles_[tile_], builtinTiling, scene_.film.size());
        if (regionOfCheckpoint(checkpointOfTile(options_.checkpoint, tile_)) == narrow) request_.region = narrow;
    }
    moment_.reset();
    darkroom_.cancel();
    renderer_.forget();
    renderer_.update(scene_, warnings_, request_);
    if (hasCheckpoint()) {
        resumeCheckpoint(checkpointOfTile(options_.checkpoint, tile_), renderer_, identity_, request_);
        // Cues cannot catch up with the samples of a checkpoint if those were taken at several moments.
        const bool lacksCues = earlier_.steadier != nullptr && renderer_.progress().samples > 0 &&
                               renderer_.layers()[Layer::Tint].readPixel({0, 0}).a == 0;
        if (lacksCues && options_.shutter.share > 0) {
            earlier_.steadier = nullptr;
            request_.cueSamples = 0;
            renderer_.update(scene_, warnings_, withDenoising(request_));
        }
        removeDrafts(checkpointOfTile(options_.checkpoint, tile_));
    }
    sinceCheckpoint_ = {};
    stage_ = Stage::Sampling;
}

// The first tile turns a time into a number of samples, so that all have the same noise.
bool Still::hasEnough() const {
    const Renderer::Progress& now = renderer_.progress();
    if (renderer_.isFinished() || now.samples >= mostPasses()) return true;
    if (!options_.seconds || now.samples == 0 || renderer_.passFraction() > 0) return false;
    if (tile_ > 0 && scene_.render.noise == 0) return now.samples >= finished_.samples;
    // Only whole passes count, so time runs out at the end of the pass that is nearest to it.
    return now.seconds * (1 + 0.5 / now.samples) >= *options_.seconds / static_cast<double>(tiles_.size());
}

void Still::sample(double seconds) {
    const int goal = tile_ > 0 && options_.seconds && scene_.render.noise == 0 ? finished_.samples : mostPasses();
    if (!isStopped_ && !hasEnough()) {
        followShutter();
        renderer_.sample(seconds, moment_ ? 1 : goal - renderer_.progress().samples);
    }
    if (isStopped_ || hasEnough()) stage_ = Stage::CatchingUp;
    const bool isDue = stage_ != Stage::Sampling || sinceCheckpoint_.seconds() > options_.checkpointSeconds;
    if (isDue) suspend();
}

void Still::followShutter() {
    if (options_.shutter.share == 0) return;
    const double moment = options_.shutter.momentOf(options_.firstSample + renderer_.progress().samples);
    if (std::exchange(moment_, moment) != moment) renderer_.pose(options_.shutter.sceneAfter(moment), warnings_);
}

void Still::suspend() {
    if (options_.checkpoint.empty()) return;
    renderer_.settle();
    try {
        saveCheckpoint(checkpointOfTile(options_.checkpoint, tile_), renderer_, identity_, request_);
        hasLostCheckpoint_ = false;
    } catch (const gl::DeviceReset&) {
        throw;
    } catch (const Error& error) {
        if (!std::exchange(hasLostCheckpoint_, true))
            warnings_.push_back(fmt::format("{}; the render goes on without its checkpoint", error.what()));
    }
    sinceCheckpoint_ = {};
}

bool Still::advance(double seconds) {
    if (stage_ == Stage::Sampling) {
        sample(seconds);
    } else if (stage_ == Stage::CatchingUp && renderer_.catchUp(seconds)) {
        beginDeveloping();
    } else if (stage_ == Stage::Developing && darkroom_.advance(seconds)) {
        if (options_.outputs.empty()) {
            finished_ = progress();
            stage_ = Stage::Written;
            return true;
        }
        keepTile();
        nextTile();
    }
    return stage_ == Stage::Written;
}

void Still::beginDeveloping() {
    stage_ = Stage::Developing;
    const Denoiser denoiser = scene_.still.denoiser;
    if (options_.live) return earlier_.history->develop(renderer_, darkroom_, denoiser != Denoiser::None);
    if (earlier_.steadier == nullptr) return darkroom_.begin(renderer_.layers(), scene_, denoiser, tiles_.size() > 1);
    earlier_.steadier->turnTo(earlier_.number, scene_, renderer_.layers().size());
    darkroom_.beginSteady(renderer_.layers(), scene_, denoiser, *earlier_.steadier);
}

void Still::openFiles() {
    const int samples = samplesAPass() * (renderer_.progress().samples + (renderer_.passFraction() > 0 ? 1 : 0));
    hasCounts_ =
        request_.subdivision == 1 && (scene_.render.noise > 0 || tiles_.size() > 1 || renderer_.passFraction() > 0);
    Scene described = scene_;
    described.still.samples = std::max(samples, 1);
    // The note is written first, so it must hold whatever the later tiles take.
    const bool isOpenEnded = tiles_.size() > 1 && scene_.render.noise > 0;
    const int reserved = isOpenEnded ? std::max(options_.samples.value_or(limits::samples), samples) : samples;
    files_.emplace(
        options_.outputs, scene_.film, [&](const Path& folder) { return sceneText(described, folder, Names::Lossy); },
        RenderNote{identity_,
                   {options_.firstSample + ivec2(0, reserved)},
                   scene_.still.denoiser != Denoiser::None || options_.live},
        options_.hasLayers ? Cryptomatte(scene_, renderer_.deviceScene().layout()).metadata() : Metadata());
    if (!preview_.pixels.empty()) files_->survey(preview_);
}

void Still::keepTile() {
    if (!files_) openFiles();
    const Region tile = tiles_[tile_];
    const bool isExr = anyIs(options_.outputs, ImageFormat::Exr);
    const ChannelChoice choice{options_.hasLayers, hasCounts_ && isExr, options_.hasLayers && isExr};
    const auto keep = [&](const std::string& name, const Raster<float>& values) {
        Raster<float>& rows = band_.try_emplace(name, scene_.film.width, tile.size.y).first->second;
        copyRegion(values, {tile.origin - request_.region->origin, tile.size}, rows, {tile.origin.x, 0});
    };
    forEachChannel(darkroom_.picture(renderer_.layers()), renderer_.layers(), choice, scene_.film, keep);
    if (choice.layers) Cryptomatte(scene_, renderer_.deviceScene().layout()).forEachChannel(renderer_.layers(), keep);
    gl::checkErrors("reading the picture");
    finished_ = progress();
}

void Still::nextTile() {
    hasGaps_ |= renderer_.progress().samples == 0;
    std::vector<std::string> names;
    for (const auto& entry : band_) names.push_back(entry.first);
    for (bool skips = true; skips; hasGaps_ |= skips) {
        const Region tile = tiles_[tile_++];
        skips = isStopped_ && tile_ < tiles_.size() && !hasCheckpoint();
        if (tile.origin.x + tile.size.x < scene_.film.width) continue;
        for (const std::string& name : names) band_.try_emplace(name, scene_.film.width, tile.size.y);
        files_->write(std::exchange(band_, {}));
    }
    if (tile_ < tiles_.size()) return beginTile();

    files_->commit();
    stage_ = Stage::Written;
    if (hasGaps_) warnings_.emplace_back("stopped before every pixel had a sample, so the picture has gaps");
    if (finished_.discarded > 0) {
        warnings_.push_back(fmt::format(
            "{} samples were not finite, or were cut short by the driver, and count as black", finished_.discarded));
    }
}

Renderer::Progress Still::progress() const {
    if (stage_ == Stage::Written) return finished_;
    Renderer::Progress all = renderer_.progress().after(finished_);
    all.samples = tile_ > 0 ? finished_.samples : all.samples * samplesAPass();
    return all;
}

double Still::fraction() const {
    const Renderer::Progress& now = renderer_.progress();
    const auto count = static_cast<double>(tiles_.size());
    const double ofTile =
        std::max({(now.samples + renderer_.passFraction()) / mostPasses(),
                  now.seconds * count / options_.seconds.value_or(infinity), renderer_.convergedShare()});
    return std::min((static_cast<double>(tile_) + std::min(ofTile, 1.0)) / count, 1.0);
}

}  // namespace lucida
