#include "output/frame_log.h"

#include "io/json.h"
#include "io/scene/scene_identity.h"
#include "output/picture_files.h"

namespace lucida {

FrameLog::FrameLog(Path path, const Scene& firstFrame, std::string plan)
    : path_(std::move(path)), plan_(std::move(plan)) {
    if (path_.empty()) return;
    checkWritable(path_);
    identity_ = identityOf(firstFrame);
    if (std::error_code ignored; !std::filesystem::exists(path_, ignored)) return;
    within(utf8(path_), [&] {
        const Json json = Json::parse(readFile(path_), nullptr, false);
        if (!json.contains("frames")) throw Error("it is not the checkpoint of a sequence");
        const JsonNode log(json);
        if (log["version"].integer() > 1) throw Error("a later Lucida wrote it");
        if (const std::string difference = differenceBetween(log["scene"].string(), identity_); !difference.empty())
            throw Error("it is the checkpoint of another scene: {}", difference);
        if (log["plan"].string() != plan_) throw Error("it is of {}, not of {}", log["plan"].string(), plan_);
        for (const JsonNode& frame : log["frames"].items()) frames_.insert(static_cast<int>(frame.integer(1, 1 << 30)));
    });
}

bool FrameLog::has(int frame, const std::vector<Path>& outputs) const {
    return frames_.contains(frame) && std::ranges::all_of(outputs, isWholePicture);
}

void FrameLog::add(int frame) {
    if (path_.empty()) return;
    frames_.insert(frame);
    const Json log{{"version", 1}, {"scene", identity_}, {"plan", plan_}, {"frames", frames_}};
    writeFile(path_, log.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace lucida
