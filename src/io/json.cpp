#include "io/json.h"

#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "io/words.h"

namespace lucida {
namespace {

// A pass before the document is built, for what the library's parser lets through.
class Inspector final : public Json::json_sax_t {
public:
    explicit Inspector(RepeatedKeys repeated) : repeated_(repeated) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(size_t /*size*/) override { return enter(); }
    bool start_array(size_t /*size*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (repeated_ == RepeatedKeys::Refuse && !keys_.back().insert(name).second) {
            throw Error("the key \"{}\" stands twice in one object", excerpt(name));
        }
        return true;
    }

    bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        std::string_view message = error.what();
        message.remove_prefix(message.find("] ") + 2);  // the library's name for the error
        throw Error("{}", message.substr(0, 300));
    }

private:
    bool enter() {
        if (keys_.size() == limits::jsonDepth) throw Error("it is nested more than {} deep", limits::jsonDepth);
        keys_.emplace_back();
        return true;
    }
    bool leave() {
        keys_.pop_back();
        return true;
    }

    RepeatedKeys repeated_;
    std::vector<std::set<std::string>> keys_;
};

// Where the string or comment that starts at `i` has its last character; otherwise `i`.
size_t endOfToken(std::string_view text, size_t i) {
    if (text.substr(i, 2) == "//") return text.find('\n', i);
    if (text.substr(i, 2) == "/*") return std::min(text.find("*/", i + 2), text.size()) + 1;
    if (text[i] != '"') return i;
    for (++i; i < text.size() && text[i] != '"';) i += text[i] == '\\' ? 2 : 1;
    return i;
}

// People leave a comma after the last item, which the library refuses.
std::string withoutTrailingCommas(std::string text) {
    std::optional<size_t> comma;
    for (size_t i = 0; i < text.size(); i = std::min(endOfToken(text, i), text.size()) + 1) {
        if (comma && (text[i] == ']' || text[i] == '}')) text[*comma] = ' ';
        if (static_cast<unsigned char>(text[i]) > ' ' && text[i] != '/')
            comma = text[i] == ',' ? std::optional(i) : std::nullopt;
    }
    return text;
}

}  // namespace

Json parseJson(std::string_view original, RepeatedKeys repeated) {
    const std::string text = withoutTrailingCommas(std::string(original));
    Inspector inspector(repeated);
    Json::sax_parse(text, &inspector, Json::input_format_t::json, true, true);
    return Json::parse(text, nullptr, true, true);
}

const Json& JsonNode::json() const {
    if (value_ == nullptr) fail("it is required, and missing", KeyError::Kind::Missing);
    return *value_;
}

JsonNode JsonNode::child(const Json* value, std::string_view name) const {
    std::string path;
    path.reserve(path_.size() + name.size() + 1);
    if (!path_.empty()) path.append(path_).push_back('.');
    return {value, std::move(path += KeyPath::quoted(name))};
}

JsonNode JsonNode::operator[](std::string_view key) const {
    if (value_ == nullptr) return child(nullptr, key);
    if (!value_->is_object()) expected("an object");
    const auto found = value_->find(std::string(key));
    return child(found == value_->end() ? nullptr : &*found, key);
}

JsonNode JsonNode::item(size_t index) const {
    return child(index < size() ? &(*value_)[index] : nullptr, std::to_string(index));
}

size_t JsonNode::size() const {
    if (value_ != nullptr && !value_->is_array()) expected("a list");
    return value_ == nullptr ? 0 : value_->size();
}

std::vector<JsonNode> JsonNode::items() const {
    std::vector<JsonNode> all;
    all.reserve(size());
    for (size_t i = 0; i < size(); ++i) all.push_back(item(i));
    return all;
}

std::vector<std::string> JsonNode::keys() const {
    std::vector<std::string> all;
    if (value_ == nullptr) return all;
    if (!value_->is_object()) expected("an object");
    for (const auto& member : value_->items()) all.push_back(member.key());
    return all;
}

bool JsonNode::boolean() const {
    if (!json().is_boolean()) expected("true or false");
    return value_->get<bool>();
}

double JsonNode::number(double min, double max) const {
    if (!json().is_number() || *value_ < min || *value_ > max)
        expected(fmt::format("a number from {:g} to {:g}", min, max));
    return value_->get<double>();
}

std::uint64_t JsonNode::integer(std::uint64_t min, std::uint64_t max) const {
    const double value = json().is_number() ? value_->get<double>() : -1;
    if (value < static_cast<double>(min) || value > static_cast<double>(max) || value != std::floor(value)) {
        expected(fmt::format("a whole number from {} to {}", min, max));
    }
    return static_cast<std::uint64_t>(value);
}

const std::string& JsonNode::string() const {
    if (!json().is_string()) expected("text in quotes");
    return value_->get_ref<const std::string&>();
}

JsonNode JsonNode::unquoted(Json& holder) const {
    if (value_ == nullptr || !value_->is_string()) return *this;
    const std::string text = lowercase(trimmed(string()));
    Words words(text);
    const std::optional<double> number = words.tryNumber();
    const bool isNumber = number && std::isfinite(*number) && words.rest().empty();
    if (!isNumber && text != "true" && text != "false") return *this;
    holder = isNumber ? Json(*number) : Json(text == "true");
    return {&holder, path_};
}

JsonNode JsonNode::lookUpIn(const JsonNode& list) const {
    if (integer() >= list.size())
        fail(fmt::format("it names {}.{}, but there are only {}", list.path(), integer(), list.size()));
    return list.item(integer());
}

void JsonNode::fail(std::string_view problem, KeyError::Kind kind) const {
    throw KeyError(key(), kind, problem);
}

void JsonNode::expected(std::string_view allowed) const {
    fail(fmt::format("found {}, expected {}", excerpt(json().dump(-1, ' ', false, Json::error_handler_t::replace)),
                     allowed));
}

}  // namespace lucida
