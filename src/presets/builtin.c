/* ccache does not track embedded files, hence ccache:disable */
#include "presets/preset-file.h"

#include "base/status.h"

/* clang-format off */
const NfhBuiltinPreset nfh_builtin_presets[] = {
    {NFH_TEXT("8-bit height map"), false, (const char[]){
#embed "../../presets/8-bit height map.preset"
    , 0}},
    {NFH_TEXT("Brick"), false, (const char[]){
#embed "../../presets/Brick.preset"
    , 0}},
    {NFH_TEXT("Fabric"), false, (const char[]){
#embed "../../presets/Fabric.preset"
    , 0}},
    {NFH_TEXT("Photo"), false, (const char[]){
#embed "../../presets/Photo.preset"
    , 0}},
    {NFH_TEXT("Pixel art"), false, (const char[]){
#embed "../../presets/Pixel art.preset"
    , 0}},
    {NFH_TEXT("Sprite"), false, (const char[]){
#embed "../../presets/Sprite.preset"
    , 0}},
    {NFH_TEXT("Stone"), false, (const char[]){
#embed "../../presets/Stone.preset"
    , 0}},
    {NFH_TEXT("Unity, Godot, Blender"), true, (const char[]){
#embed "../../presets/Unity, Godot, Blender.preset"
    , 0}},
    {NFH_TEXT("Unreal"), true, (const char[]){
#embed "../../presets/Unreal.preset"
    , 0}},
    {},
};
/* clang-format on */
