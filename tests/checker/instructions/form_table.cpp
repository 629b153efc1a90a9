#include "forms.hpp"

namespace treefold::check::test {
namespace {

constexpr const char* integers = R"(
{add,sub,div,rem,min,max,mul.lo,mul.hi}.{u,s}{16,32,64} A = A A
{mad.lo,mad.hi,sad}.{u,s}{16,32,64} A = A A A
{add,sub}.sat.s32 A = A A
{add,min,max}.{u16x2,s16x2} A = A A
{min,max}.relu.{s32,s16x2} A = A A
{min,max}.{s32,s16x2}.relu A = A A
{abs,neg}.s{16,32,64} A = A
mul.wide.{u,s}16 b32 = A A
mul.wide.{u,s}32 b64 = A A
mad.wide.{u,s}16 b32 = A A b32
mad.wide.{u,s}32 b64 = A A b64
{mad,mad24}.hi.sat.s32 A = A A A
mul24.{lo,hi}.{u,s}32 A = A A
mad24.{lo,hi}.{u,s}32 A = A A A
{dp4a,dp2a.lo,dp2a.hi}.{u,s}32.{u,s}32 b32 = A B b32
vabsdiff{2,4}.u32.u32.u32{,.add} A = A A A
{add,sub}.cc.{u,s}{32,64} A carry = A A
{addc,subc}.{u,s}{32,64} A = A A carry
{addc,subc}.cc.{u,s}{32,64} A carry = A A carry
mad.{lo,hi}.cc.{u,s}{32,64} A carry = A A A
madc.{lo,hi}.{u,s}{32,64} A = A A A carry
madc.{lo,hi}.cc.{u,s}{32,64} A carry = A A A carry
)";

constexpr const char* bits_and_moves = R"(
{popc,clz}.b{32,64} u32 = A
bfind{,.shiftamt}.{u,s}{32,64} u32 = A
fns.b32 A = A position s32
brev.b{32,64} A = A
bfe.{u,s}{32,64} A = A u32 u32
bfi.b{32,64} A = A A u32 u32
szext.{clamp,wrap}.{u,s}32 A = A u32
bmsk.{clamp,wrap}.b32 A = u32 u32
{and,or,xor}.{pred,b16,b32,b64} A = A A
not.{pred,b16,b32,b64} A = A
cnot.b{16,32,64} A = A
lop3.b32 A = A A A {0,1,2,4,8,16,32,64,128,0x1a,0x96,0xca,0xe8,0xff}
shl.b{16,32,64} A = A u32
shr.{b,u,s}{16,32,64} A = A u32
shf.{l,r}.{clamp,wrap}.b32 A = A A u32
prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16} A = A A A
mov.{pred,b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64} A = A
mov.b16 {A = b8 b8,b8 b8 = A}
mov.b32 {A = b16 b16,b16 b16 = A,A = b8 b8 b8 b8,b8 b8 b8 b8 = A}
mov.b64 {A = b32 b32,b32 b32 = A,A = b16 b16 b16 b16,b16 b16 b16 b16 = A}
selp.{b16,b32,b64,u16,u32,u64,s16,s32,s64,f32,f64} A = A A pred
slct.{b16,u32,s64,f32,f64}.{s32,f32} A = A A B
slct.ftz.{b32,f32,f64}.f32 A = A A B
)";

constexpr const char* comparisons = R"(
setp.{eq,ne}.b{16,32,64} pred = A A
setp.{eq,ne,lt,le,gt,ge}.{u,s}{16,32,64} pred = A A
setp.{lo,ls,hi,hs}.u{16,32,64} pred = A A
setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f16,ftz.f16,bf16,f32,ftz.f32,f64} pred = A A
setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f16x2,ftz.f16x2,bf16x2} pred pred = A A
setp.{eq,lt,ge}.{u16,s32,u64,f32,f64} pred pred = A A
setp.{ne,le}.{and,or,xor}.{s16,u32,s64,f32,ftz.f32,f64} {pred,pred pred} = A A pred
setp.gtu.{and,or,xor}.{f16,bf16} pred = A A pred
setp.gtu.{and,or,xor}.{f16x2,bf16x2} pred pred = A A pred
set.eq.{u32,s32,f32,f16,bf16}.b{16,32,64} A = B B
set.{ne,lt,ge}.{u32,s32,f32,f16,bf16}.{u16,s16,u32,s32,u64,s64,f64} A = B B
set.{ne,lt,ge}.{u32,s32,f16,bf16}.f32 A = B B
set.{eq,ltu}.ftz.{u32,f32,f16}.f32 A = B B
set.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f16.f16,f16x2.f16x2,bf16.bf16,bf16x2.bf16x2} A = B B
set.{eq,gtu}.{u16,s16,u32,s32}.{f16,bf16} A = B B
set.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f32.f32,u32.f16x2,u32.bf16x2} A = B B
set.{eq,gtu}.s32.{f16x2,bf16x2} A = B B
set.{eq,gtu}.{bf16.f16,ftz.f16.f16,ftz.u16.f16,ftz.f16x2.f16x2,ftz.u32.f16x2} A = B B
set.lt.{and,or,xor}.{u32.s32,f32.f64,f16.f16,f16x2.f16x2,u32.bf16x2} A = B B pred
)";

constexpr const char* floats = R"(
{add,sub,mul}{,.rn,.rz,.rm,.rp}{,.ftz}{,.sat}.f32 A = A A
{add,sub,mul}{,.rn,.rz,.rm,.rp}.f64 A = A A
{fma,mad}.{rn,rz,rm,rp}{,.ftz}{,.sat}.f32 A = A A A
{fma,mad}.{rn,rz,rm,rp}.f64 A = A A A
div.{rn,rz,rm,rp}.{f32,ftz.f32,f64} A = A A
{rcp,sqrt}.{rn,rz,rm,rp}.{f32,ftz.f32,f64} A = A
{add,sub,mul}{,.rn}{,.ftz}{,.sat}.{f16,f16x2} A = A A
{add,sub,mul}{,.rn}.{bf16,bf16x2} A = A A
fma.rn{,.ftz}{,.sat,.relu}.{f16,f16x2} A = A A A
fma.rn{,.relu}.{bf16,bf16x2} A = A A A
{abs,neg}{,.ftz}.{f16,f16x2,f32} A = A
{abs,neg}.{bf16,bf16x2,f64} A = A
{min,max}{,.ftz}{,.NaN}{,.xorsign.abs}.{f16,f16x2,f32} A = A A
{min,max}{,.NaN}{,.xorsign.abs}.{bf16,bf16x2} A = A A
{min,max}.f64 A = A A
copysign.{f32,f64} A = A A
testp.{finite,infinite,number,notanumber,normal,subnormal}.{f32,f64} pred = A
div.{approx,full}{,.ftz}.f32 A = A A
{rcp,sqrt,rsqrt,sin,cos,lg2,ex2}.approx{,.ftz}.f32 A = A
{rcp.approx.ftz,rsqrt.approx.ftz,rsqrt.approx}.f64 A = A
tanh.approx.{f16,f16x2,bf16,bf16x2,f32} A = A
ex2.approx.{f16,f16x2,ftz.bf16,ftz.bf16x2} A = A
)";

// An integer goes to a register of 64 bits, which shows how it is extended.
constexpr const char* conversions = R"(
cvt.{u,s}{8,16,32,64}.{u,s}{8,16,32,64} b64 = B
cvt.sat.u8.{s8,u16,s16,u32,s32,u64,s64} b64 = B
cvt.sat.s8.{u8,u16,s16,u32,s32,u64,s64} b64 = B
cvt.sat.u16.{s8,s16,u32,s32,u64,s64} b64 = B
cvt.sat.s16.{u16,u32,s32,u64,s64} b64 = B
cvt.sat.u32.{s8,s16,s32,u64,s64} b64 = B
cvt.sat.s32.{u32,u64,s64} b64 = B
cvt.sat.{u64.s8,u64.s16,u64.s32,u64.s64,s64.u64} b64 = B
cvt.pack.sat.{u16,s16}.s32 b32 = s32 s32
cvt.pack.sat.{u,s}{2,4,8}.s32.b32 b32 = s32 s32 b32
cvt.{rn,rz,rm,rp}.{f16,f32,f64}.{u,s}{8,16,32,64} A = B
cvt.{rn,rz,rm,rp}.bf16.{u,s}{16,32,64} A = B
cvt.rn.{sat.f16,sat.f32,sat.f64,ftz.f32}.{s16,u32,s64} A = B
cvt.{rni,rzi,rmi,rpi}.{u,s}{8,16,32,64}.{f16,f32,f64} b64 = B
cvt.{rni,rzi,rmi,rpi}.{u,s}{8,16,32,64}.bf16 A = B
cvt.{rni,rzi,rmi,rpi}.ftz.{u,s}{8,16,32,64}.f32 b64 = B
cvt.rzi.sat.{u8,s32,u64}.{f16,f32,f64} b64 = B
cvt{,.rni,.rzi,.rmi,.rpi}{,.sat}.{f16.f16,f32.f32,f64.f64} A = B
cvt{,.rni,.rzi,.rmi,.rpi}.ftz{,.sat}.f32.f32 A = B
cvt{,.rni,.rzi,.rmi,.rpi}.bf16.bf16 A = B
cvt{,.sat}.{f32.f16,f64.f16,f64.f32} A = B
cvt.ftz{,.sat}.{f32.f16,f64.f32} A = B
cvt.{f32,ftz.f32,f64,f16}.bf16 A = B
cvt.bf16.f16 A = B
cvt.{rn,rz,rm,rp}{,.sat}.{f16.f32,f16.f64,f32.f64} A = B
cvt.{rn,rz,rm,rp}.ftz{,.sat}.{f16.f32,f32.f64} A = B
cvt.{rn,rz,rm,rp}.{bf16.f32,ftz.bf16.f32,bf16.f64,bf16.f16,f16.bf16} A = B
cvt.{rn,rz}.{relu,satfinite,relu.satfinite}.{f16,bf16}.f32 A = B
cvt.{rn,rz}{,.relu}{,.satfinite}.{f16x2,bf16x2}.f32 A = B B
cvt.{rna,rna.satfinite,rn,rz,rn.relu,rz.relu}.tf32.f32 A = B
cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f32 A = B B
cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.f16x2 A = B
cvt.rn{,.relu}.f16x2.{e4m3x2,e5m2x2} A = B
)";

}  // namespace

const std::vector<Form>& all_forms() {
  static const std::vector<Form> forms =
      expand_forms(std::string(integers) + bits_and_moves + comparisons + floats + conversions);
  return forms;
}

}  // namespace treefold::check::test
