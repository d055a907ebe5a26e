#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

#include "driver/compile_options.h"
#include "driver/msprof.h"
#include "driver/rewrite/dialect.h"
#include "driver/rewrite/rewriter.h"
#include "driver/rewrite/source.h"

namespace ascsim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// The rewritten tokens with nothing between them.
std::string Squeezed(const std::string& text, const RewriteOptions& options = {}) {
  const std::string rewritten = Rewrite(text, options).text;
  std::string squeezed;
  for (const Token& token : Tokenize(rewritten)) squeezed += token.text;
  return squeezed;
}

std::string ErrorOf(const std::string& text, const RewriteOptions& options = {}) {
  try {
    Rewrite(text, options);
  } catch (const SourceError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Rewriter, LeavesLookalikesAlone) {
  for (const char* text :
       {"s = \"k<<<1>>>(x) \\\" k<<<1>>>(x)\";", "s = R\"a(\")\" k<<<1>>>(x) )a\";",
        "s = u8R\"(\n__ascsim_global__ k<<<\n)\";", "// k<<<1>>>(x)\n/* k<<<1>>>(x) */",
        "c = '\"'; s = \"<<<\";", "n = 1'000; s = \"'<<<\";", "#pragma k<<<1>>>(x)\n",
        "friend S& operator<<<T>(S&, T);", "friend S& operator <<<>(S&, T);", "A<B<C<int>>>(x);",
        "R\"(\n#pragma unroll\n)\"", "\"open", "R\"", "/*", ")]}", ""}) {
    EXPECT_EQ(Rewrite(text, {}).text, text);
  }
}

TEST(Rewriter, CountsTheOperatorsOfEachBlock) {
  // Wn and Tn stand for the calls that count n operations of a block, and of a loop's turn.
  const std::pair<const char*, const char*> bodies[] = {
      {"x = a * b + c[i];", "W3 x = a * b + c[i];"},
      {"A<B<int>, 2 * N> x = 4 * kWidth; float* p = &y;", nullptr},
      {"constexpr int n = a + b; using T = A<a + b>;", nullptr},
      {"for (i = 0; i < n; ++i) x += i;", "for (i = 0; i < n; ++i) { T4 x += i; }"},
      {"while (x) for (;;) if (a) b++; else c--;",
       "while (x) { T1 for (;;) { T2 if (a) { W1 b++; } else { W1 c--; } } }"},
      {"if (a) {} else if (b == c) [[likely]] { d /= 2; }",
       "W3 if (a) {} else if (b == c) [[likely]] { W1 d /= 2; }"},
      {"if constexpr (a > b) return x << 1;", "if constexpr (a > b) { W1 return x << 1; }"},
      {"do x--; while (x); do { f(); } while (0);",
       "do { T3 x--; } while (x); do { f(); } while (0);"},
      {"switch (k) { case 1: a++; default: { b++; } }",
       "W1 switch (k) { case 1: a++; default: { W1 b++; } }"},
      {"f([&](int i) { return i % n; }, T{1});", "f([&](int i) { W1 return i % n; }, T{1});"},
  };
  for (const auto& [body, counted] : bodies) {
    std::string expected = "void f() {" + std::string(counted != nullptr ? counted : body) + "}";
    expected = std::regex_replace(expected, std::regex(R"(W(\d))"), "::ascsim::CountWork($1);");
    expected = std::regex_replace(expected, std::regex(R"(T(\d))"), "::ascsim::CountTurn($1);");
    EXPECT_EQ(Squeezed(fmt::format("__ascsim_device__ void f() {{ {} }}", body)),
              Squeezed(expected));
  }
  for (const char* uncounted :
       {"void host() { a++; }", "__ascsim_device__ constexpr int f() { a++; }"})
    EXPECT_THAT(Squeezed(uncounted), Not(HasSubstr("Count")));
}

TEST(Rewriter, FindsTheWholeCallee) {
  for (const char* prefix :
       {"", "if(a<b)", "if(a){}else ", "return ", "(void)", "case 1:", "a?b:"}) {
    for (const char* callee : {"k", "::k", "a::b::k", "k<T>", "k<A<B>,3>", "k<(a>b)>", "k<1<<2>",
                               "k<1<2>", "k<a<=b>", "A<T>::template k<U>", "table[i][j]", "(*p)",
                               "s.k", "p->k", "pick(1)", "pick<T>(1)", "get().k", "\\U00006838"}) {
      if (std::string(prefix) == "a?b:" && callee[0] == ':') continue;
      if (std::string(prefix) == "case 1:" && callee[0] == ':') continue;
      EXPECT_EQ(Squeezed(prefix + std::string(callee) + "<<<n,0,s>>>(x,f(y));"),
                Squeezed(prefix + ("(::ascsim::LaunchConfig(n,0,s)," + std::string(callee)) +
                         "(x,f(y)));"));
    }
  }
}

TEST(Rewriter, FindsTheEndOfTheConfiguration) {
  for (const std::string config : {"n>>1", "a<b?a:b,0,s", "v<int>", "f<A<B<C>>>(1),0,s",
                                   "(a>>>(b))", "a<b&&c<d&&e<f", "[]{return 1;}()"}) {
    EXPECT_EQ(
        Squeezed("k<<<" + config + ">>>(x),j<<<1>>>();"),
        Squeezed("(::ascsim::LaunchConfig(" + config + "),k(x)),(::ascsim::LaunchConfig(1),j());"));
  }
}

TEST(Rewriter, WatchesAssignmentsToNarrowFields) {
  const std::string start = "namespace assigned_fields{}";
  for (const std::string object : {"p", "a.b", "this->copies[i.j][0]"}) {
    for (const std::string rest : {".blockLen=n;", "->blockLen*=2;", ".blockLen<<=2;"}) {
      EXPECT_EQ(Squeezed(fmt::format("{}else {}{}", start, object, rest)),
                Squeezed(fmt::format("{}else ::ascsim::assigned_fields::blockLen({}){}", start,
                                     object, rest)));
    }
  }
  for (const char* text : {"p.blockLen==n", "p.blockLen<=n", "p.other=n", "f().blockLen=n",
                           "{.blockLen=n}", "{.a.blockLen=n}", "a::b.blockLen=n", "]].blockLen"}) {
    EXPECT_EQ(Rewrite(start + text, {}).text, start + text);
  }
  EXPECT_EQ(Rewrite("p.blockLen=n", {}).text, "p.blockLen=n");
}

TEST(Rewriter, DropsLoopHints) {
  EXPECT_EQ(
      Rewrite("a\n#pragma unroll N\n#pragma pack(1)\n#pragma clang loop unroll_count(N)", {}).text,
      "a\n\n#pragma pack(1)\n");
}

TEST(Rewriter, KeepsTokensOnTheirLines) {
  const std::string rewritten = Rewrite("k<<<1,\r\n0,\r\ns>>>(\r\nlast);", {}).text;
  EXPECT_EQ(std::count(rewritten.begin(), rewritten.begin() + rewritten.find("last"), '\n'), 3);
}

TEST(Rewriter, NamesTheUsersLineInErrors) {
  EXPECT_EQ(
      ErrorOf("# 7 \"\\346\\240\\270 \\\"a\\\".asc\"\n\nk<<<1>>>;"),
      "\346\240\270 \"a\".asc:8: error: expected '>>>(' and the kernel's arguments after '<<<'");
  EXPECT_THAT(ErrorOf("<<<1>>>();"), HasSubstr("expected a kernel's name"));
  EXPECT_THAT(ErrorOf("k<<<>>>();"), HasSubstr("expected a block count"));
  EXPECT_THAT(ErrorOf("k<<<1>>>(x;"), HasSubstr("unbalanced '('"));
  EXPECT_THAT(ErrorOf("__ascsim_global__ void k() { j<<<1>>>(); }"), HasSubstr("cannot launch"));
  EXPECT_THAT(ErrorOf("__ascsim_global__ __ascsim_kind__(ODD) void k() {}"),
              HasSubstr("unknown kernel type ODD"));
}

TEST(Rewriter, RedirectsPrintfOnlyInDeviceCode) {
  EXPECT_EQ(
      Squeezed("__ascsim_device__ A() : a{1}, b(2) { x?y:printf(s); o.printf(s); } printf(s);"),
      "A():a{1},b(2){::ascsim::CountWork(1);x?y:::ascsim::Printf(s);o.printf(s);}printf(s);");
}

TEST(Rewriter, KnowsTheCompilersOwnSpellingOfDeviceCode) {
  EXPECT_EQ(Squeezed("inline [aicore] int f() { printf(s); } [host, aicore] ~A();"),
            "inlineintf(){::ascsim::Printf(s);}~A();");
  const char* lookalikes = "a[aicore] = b[aicore] and c[host]; f([host, aicore] { return 1; });";
  EXPECT_EQ(Rewrite(lookalikes, {}).text, lookalikes);
}

TEST(Rewriter, MovesOnlyArraysOutsideFunctionsToGlobalMemory) {
  for (const std::string plain : {"int* p[2];", "int n = 1;", "int* f(int a[2]);"})
    EXPECT_EQ(Squeezed("__ascsim_gm__ " + plain), Squeezed(plain));
  for (const char* text :
       {"void f() { __ascsim_gm__ int t[2]; }", "typedef __ascsim_gm__ int T[2];",
        "void f(__ascsim_gm__ int t[2]);", "struct S { __ascsim_gm__ int t[2]; };"})
    EXPECT_THAT(Squeezed(text), Not(HasSubstr("ascsim")));
  EXPECT_THAT(ErrorOf("k<<<__ascsim_device__>>>();"), HasSubstr("cannot hold device code"));
}

TEST(Rewriter, EmptiesLaunchingFunctionsForADeviceBuild) {
  RewriteOptions options;
  options.device_only = true;
  EXPECT_EQ(
      Squeezed("void f() { a; } namespace n { void g() { if (b) { k<<<1>>>(c); } d; } }", options),
      "voidf(){a;}namespacen{voidg(){}}");
}

TEST(Rewriter, MakesNoCodeForMainOnAnExtraSide) {
  RewriteOptions cube;
  cube.side = CoreKind::kCube;
  EXPECT_EQ(Squeezed("struct S { int n; int main() {} }; int main() {}", cube),
            "structS{intn;intmain(){}};intinlineascsim_unused_main(){}");
}

TEST(Dialect, FindsASpecializationOnlyInsideAClass) {
  EXPECT_EQ(FindSpecializationInClass(
                "# 1 \"k.h\"\nnamespace a { struct S {\ntemplate <> void f<1>() {} }; }"),
            "k.h:2");
  EXPECT_EQ(
      FindSpecializationInClass(
          "struct S {}; template <> void f<1>() {} namespace a::b { extern \"C++\" { template <> "
          "struct T<1> { template <int> void g(); }; } template<> void f<2>(); }"),
      "");
}

TEST(Rewriter, NeverTakesAQualifierForAName) {
  EXPECT_THAT(ErrorOf("__ascsim_global__ (int n) {}"), HasSubstr("cannot find this kernel's name"));
  EXPECT_THAT(ErrorOf("__ascsim_global__<1>() {}"), HasSubstr("cannot find"));
  EXPECT_THAT(ErrorOf("__ascsim_device__<<<1>>>();"), HasSubstr("expected a kernel's name"));
  EXPECT_THAT(Rewrite("__ascsim_global__ void k(int* __ascsim_device__) {}", {}).text,
              Not(HasSubstr("__ascsim")));
}

TEST(Rewriter, ChoosesEachKernelsKind) {
  const std::string helper = "void h() { __ascsim_kind__(KERNEL_TYPE_MIX_AIC_1_1) }";
  const std::string plain = "__ascsim_global__ void k() {}";
  const std::string own = "__ascsim_global__ void k() { __ascsim_kind__(KERNEL_TYPE_AIV_ONLY); }";
  RewriteOptions mixed;
  mixed.default_kind = KernelKind::kMixTwoVectors;
  EXPECT_THAT(Squeezed(plain), HasSubstr("::kVector"));
  EXPECT_THAT(Squeezed(plain, mixed), HasSubstr("::kMixTwoVectors"));
  EXPECT_THAT(Squeezed(helper + plain), HasSubstr("::kMixOneVector"));
  EXPECT_THAT(Squeezed(own + helper, mixed), HasSubstr("::kVector"));
  EXPECT_THAT(Squeezed("__ascsim_global__ __ascsim_kind__(KERNEL_TYPE_AIC_ONLY) void c();" + plain),
              Not(HasSubstr("Cube")));
}

TEST(Rewriter, InfersCubeCoresFromWhatKernelsReach) {
  const std::string helper = "__ascsim_device__ void Step() { Mmad(c, a, b, p); }";
  const auto kernel = [](const char* body) {
    return fmt::format("__ascsim_global__ void k() {{ {} }}", body);
  };
  const std::pair<std::string, const char*> cases[] = {
      {helper + kernel("Step();"), "::kCube"},
      {helper + "TQue<VECIN, 1> q;" + kernel("Step();"), "::kMixTwoVectors"},
      {kernel("Registration ascsim_matmul_served;"), "::kMixTwoVectors"},
      {helper + kernel(""), "::kVector"},
      {helper + kernel("Step();") + "__ascsim_global__ void other() {}", "::kCube"},
      {"__ascsim_global__ __attribute__((aic)) void k() {}", "::kCube"},
      {helper + "__attribute__((aiv))" + kernel("Step();"), "::kVector"},
      {"[[bisheng::core_ratio(1, 1)]]" + kernel(""), "::kMixOneVector"}};
  for (const auto& [text, kind] : cases) EXPECT_THAT(Squeezed(text), HasSubstr(kind)) << text;
}

TEST(Rewriter, EntersTheWorkspaceThatIsMarked) {
  for (const char* marked : {"__ascsim_workspace__ char* w", "char* __ascsim_workspace__ w"}) {
    EXPECT_THAT(
        Squeezed(fmt::format("__ascsim_global__ void k(char* a, {}, char* t) {{}}", marked)),
        HasSubstr("SetSysWorkspaceForce((uint8_t*)w)"));
  }
}

TEST(Rewriter, AsksForAWatchedSideOnlyIfDeviceCodeGoesThroughAPointer) {
  const std::pair<const char*, bool> bodies[] = {
      {"t.SetGlobalBuffer((__ascsim_gm__ float*)x + n * (n - 1), n); op.Init(x, y);", false},
      {"t.SetGlobalBuffer(reinterpret_cast<__ascsim_gm__ half*>(y)); t[n].GetValue(0);", false},
      {"pipe->Reset(); n = a[0] * *b; op.Init((__ascsim_gm__ uint8_t*)y + n);", false},
      {"LocalTensor<float> a(p, 0, 8), b; Add(a, b[8], (half)(n)); auto f = [] {}; f(n);", false},
      {"LocalTensor<Trait<float>> a(p, 0, 8), b; n = b(0);", true},
      {"const auto& t = buffer.Get<float>(); t[8](n) = 1;", true},
      {"n = buffer.Get<float>()(n);", true},
      {"x[0] = 1;", true},
      {"if (n) *(y + 1) = 1;", true},
      {"auto z = y + n; n = z[1];", true},
      {"n = ((__ascsim_gm__ Tiling*)x)->count;", true},
      {"n = reinterpret_cast<Tiling*>(x)->count;", true},
      {"memcpy(&n, x, 4);", true},
      {"t.SetGlobalBuffer(y + x[0]);", true},
      {"Use(tile.GetPhyAddr());", true}};
  for (const auto& [body, raw] : bodies) {
    const std::string text =
        std::string("__ascsim_global__ void k(__ascsim_gm__ uint8_t* x, float* y, int n) {") +
        body + "}";
    EXPECT_EQ(Rewrite(text, {}).needs_watched_side, raw) << body;
  }
}

TEST(Rewriter, TellsATensorFromAPointerOfTheSameNameElsewhere) {
  const std::pair<const char*, bool> helpers[] = {
      {"__ascsim_device__ void f(const LocalTensor<half>& x) { Abs(x[8], x, 8); }", false},
      {"struct S { __ascsim_device__ void f() { Abs(x[8], x, 8); } LocalTensor<half> x; };", false},
      {"__ascsim_device__ void f() { LocalTensor<half> a[2], x[2]; x[0] = a[1]; }", false},
      {"template <class P> __ascsim_device__ void f(P x) { x[8] = 1; }", true},
      {"__ascsim_device__ void g(LocalTensor<half> x) {} __ascsim_device__ void f() { x[8] = 1; }",
       true},
      {"struct S { LocalTensor<half> x; };"
       "__ascsim_device__ void f(__ascsim_gm__ uint8_t* x) { x[8] = 1; }",
       true}};
  for (const auto& [helper, raw] : helpers) {
    const std::string text =
        std::string(helper) + "__ascsim_global__ void k(__ascsim_gm__ uint8_t* x) { f(x); }";
    EXPECT_EQ(Rewrite(text, {}).needs_watched_side, raw) << helper;
  }
}

TEST(Rewriter, AsksForACubeSideOnlyIfAKernelHasCubeCores) {
  RewriteOptions whole_cores;
  whole_cores.splits_cores = false;
  for (const auto& [kind, cube] : {std::pair("AIV_ONLY", false), std::pair("MIX_AIV_1_0", false),
                                   std::pair("MIX_AIC_1_1", true), std::pair("MIX_AIC_1_2", true),
                                   std::pair("MIX_AIC_1_0", true), std::pair("AIC_ONLY", true)}) {
    const std::string text =
        "__ascsim_global__ __ascsim_kind__(KERNEL_TYPE_" + std::string(kind) + ") void k() {}";
    EXPECT_EQ(Rewrite(text, {}).has_cube_side, cube) << kind;
    EXPECT_FALSE(Rewrite(text, whole_cores).has_cube_side) << kind;
    EXPECT_THAT(Squeezed(text, whole_cores), Not(HasSubstr("kCube")));
  }
}

TEST(Rewriter, WarnsOfCubeCodeWhereNoKernelNamesItsType) {
  const auto warnings = [](const char* kind, const char* branch,
                           const RewriteOptions& options = {}) {
    return Rewrite(
               fmt::format(
                   "__ascsim_device__ void f() {{\nif constexpr(g_coreType == AscendC::AIC) {} }}"
                   "__ascsim_global__ {} void k() {{}}",
                   branch, kind),
               options)
        .warnings;
  };
  RewriteOptions whole_cores;
  whole_cores.splits_cores = false;
  EXPECT_THAT(warnings("", "{ Work(); }"), ElementsAre(HasSubstr(":2: ")));
  EXPECT_THAT(warnings("", "{ return; }"), IsEmpty());
  EXPECT_THAT(warnings("", "return;"), IsEmpty());
  EXPECT_THAT(warnings("", "{ Work(); }", whole_cores), IsEmpty());
  EXPECT_THAT(warnings("__ascsim_kind__(KERNEL_TYPE_AIV_ONLY)", "{ Work(); }"), IsEmpty());
}

TEST(Rewriter, WarnsOfSeveralKernelsThatNameNoType) {
  const std::string first = "__ascsim_global__ void a() {}\n__ascsim_global__ ";
  EXPECT_THAT(Rewrite(first + "void b() {}", {}).warnings, ElementsAre(HasSubstr(":1: 2 kernels")));
  EXPECT_THAT(Rewrite(first + "__ascsim_kind__(KERNEL_TYPE_AIV_ONLY) void b() {}", {}).warnings,
              IsEmpty());
}

TEST(Rewriter, CapturesEveryNamedParameterForBothSides) {
  RewriteOptions mixed;
  mixed.default_kind = KernelKind::kMixOneVector;
  EXPECT_THAT(
      Squeezed("__ascsim_global__ void k(int* p, const S s, int, const T, int rows[2][3], T[2], "
               "void (*f)(int x), void (*)(T), int (&r)[2], A..., B&&... rest) {}",
               mixed),
      HasSubstr("{::ascsim::CaptureInOrder(s,rows,f,r,rest...);}"));
}

TEST(Rewriter, NotesClockOnlyWhereDeviceCodeCallsIt) {
  for (const std::string call : {"clock()", "::clock()", "std::clock()", "::std::clock()"}) {
    EXPECT_EQ(
        Squeezed(
            fmt::format("__ascsim_device__ __ascsim_device__ f() {{ return {0}-t; }} {0}", call)),
        fmt::format("f(){{::ascsim::CountWork(1);return(::ascsim::NoteClockRead(),{0})-t;}}{0}",
                    call));
  }
  for (const std::string other :
       {"t.clock();", "T::clock();", "T<1>::clock();", "long clock();", "clock(1);"})
    EXPECT_EQ(Squeezed("__ascsim_device__ f() {" + other + "}"), Squeezed("f() {" + other + "}"));
}

// The launcher's parameters after the block count and the stream.
std::string LauncherOf(const std::string& parameters) {
  RewriteOptions options;
  options.launchers = true;
  const std::vector<Launcher> launchers =
      Rewrite(
          "struct S { int n; }; typedef struct { int n; } C; using P = S*; typedef unsigned U;"
          "using V = U; enum E { e }; enum class F : uint8_t {}; typedef enum { g } G;"
          "template <class T> __ascsim_global__ void t(T) {}"
          "__ascsim_global__ void k(" +
              parameters + ") {}",
          options)
          .launchers;
  EXPECT_EQ(launchers.size(), 1U);
  const std::string& declaration = launchers.at(0).declaration;
  return declaration.substr(declaration.find("launch_stream") +
                            std::string("launch_stream").size());
}

TEST(Launchers, TakePointersAsVoidAndStructsByAddress) {
  EXPECT_EQ(LauncherOf(""), ")");
  EXPECT_EQ(LauncherOf("void"), ")");
  EXPECT_EQ(LauncherOf("const uint8_t* __restrict x, P p, float*"),
            ", void* x_0, void* p_1, void* argument_2)");
  EXPECT_EQ(LauncherOf("const unsigned long n, std::int64_t m, V v, long long"),
            ", unsigned long n_0, int64_t m_1, unsigned v_2, long long argument_3)");
  EXPECT_EQ(LauncherOf("E a, F b, G c"), ", int a_0, uint8_t b_1, int c_2)");
  EXPECT_EQ(LauncherOf("S s, const C c, A<int*, 2> a, const S"),
            ", const void* s_0, const void* c_1, const void* a_2, const void* argument_3)");
  EXPECT_EQ(LauncherOf("[[maybe_unused]] int* x, int n __attribute__((unused)), bool b = a < 2, "
                       "int m = f<1, 2>()"),
            ", void* x_0, int n_1, bool b_2, int m_3)");
}

TEST(Launchers, NeedAPointerForTheWorkspace) {
  RewriteOptions options;
  options.workspace_from_end = 2;
  EXPECT_THAT(ErrorOf("__ascsim_global__ void k(int* x) {}", options), HasSubstr("HAVE_WORKSPACE"));
  EXPECT_THAT(ErrorOf("__ascsim_global__ void k(int n, int* x) {}", options),
              HasSubstr("HAVE_WORKSPACE"));
}

TEST(CompileOptions, KnowsEverySpellingOfTheTarget) {
  for (const auto& [flag, chip] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--npu-arch=dav-2002", "Ascend310P3"},
           {"--cce-aicore-arch=dav-m200-vec", "Ascend310P3"},
           {"--cce-aicore-arch=dav-m300", "Ascend310B1"},
           {"--cce-aicore-arch=dav-c100", "Ascend910A"},
           {"--cce-aicore-arch=dav-c220-vec", "Ascend910B1"},
           {"--npu-soc=ascend910b4", "Ascend910B4"},
           {"--cce-soc-version=Ascend910B3", "Ascend910B3"},
           {"--soc=ascend310p", "Ascend310P3"}}) {
    const CompileOptions options = CompileOptions::Parse({flag});
    EXPECT_STREQ(options.chip->name, chip);
    EXPECT_EQ(options.rewrite.default_kind, KernelKind::kVector);
  }
  for (const auto& [flag, kind] :
       {std::pair("--cce-aicore-arch=dav-c220", KernelKind::kMixTwoVectors),
        std::pair("--cce-aicore-arch=dav-c220-cube", KernelKind::kCube),
        std::pair("--cce-soc-core-type=CubeCore", KernelKind::kCube)}) {
    EXPECT_EQ(CompileOptions::Parse({flag}).rewrite.default_kind, kind) << flag;
  }
}

TEST(CompileOptions, HonoursRefusesOrWarns) {
  for (const Command& refused :
       std::initializer_list<Command>{{"--npu-arch=dav-3510"},
                                      {"--cce-aicore-arch=dav-m200-cube"},
                                      {"--cce-soc-core-type=OddCore"},
                                      {"--cce-aicore-only"},
                                      {"--enable-simt"},
                                      {"--cce-anything-else"},
                                      {"--cce-auto-sync=maybe"},
                                      {"--run-mode=gpu"},
                                      {"-static"},
                                      {"--soc=Ascend910B"},
                                      {"-mllvm"},
                                      {"--soc=Ascend310P3", "--npu-arch=dav-2201"}}) {
    EXPECT_THROW(CompileOptions::Parse(refused), UsageError) << refused.front();
  }
  const CompileOptions usual = CompileOptions::Parse(
      {"--cce-auto-sync=off", "-mllvm", "-cce-aicore-dcci-before-kernel-end=false", "-mllvm",
       "-cce-aicore-addr-transform", "--cce-fatobj-link", "-Xhost-start", "-Wall", "-Xhost-end"});
  EXPECT_FALSE(usual.rewrite.auto_sync);
  EXPECT_FALSE(usual.rewrite.dcache_flush);
  EXPECT_THAT(usual.flags, ElementsAre("-Wall"));
  EXPECT_THAT(usual.warnings, IsEmpty());
  EXPECT_THAT(CompileOptions::Parse(
                  {"-mllvm", "-odd", "-Xaicore-start", "-DX", "-Xaicore-end", "-DY", "-std=c++11"})
                  .warnings,
              ElementsAre(HasSubstr("-odd"), HasSubstr("-DX"), HasSubstr("C++17")));
}

TEST(CompileOptions, RaisesOldStandardsAndKeepsLinkerValues) {
  const CompileOptions options =
      CompileOptions::Parse({"--std=c++14", "-std=gnu++0x", "--std=c++20", "-u", "main.c"});
  EXPECT_THAT(options.flags, ElementsAre("-std=c++20"));
  EXPECT_EQ(options.warnings.size(), 2);
  ASSERT_EQ(options.inputs.size(), 2);
  EXPECT_EQ(options.inputs[1].language, CompileOptions::Language::kNone);
}

TEST(Msprof, BecomesAProfileOfTheSameProgram) {
  EXPECT_THAT(
      TranslateMsprof({"--application=run a b", "--output=out"}),
      ElementsAre("profile", "--with-checker", "-o", "out/PROF_ascsim", "run", "--", "a", "b"));
  EXPECT_THAT(TranslateMsprof({"op", "simulator", "./run", "-n", "--soc-version=Ascend910B4"}),
              ElementsAre("profile", "--with-checker", "--soc", "Ascend910B4", "-o",
                          "./PROF_ascsim", "./run", "--", "-n"));
  EXPECT_THROW(TranslateMsprof({"op", "--output=out"}), UsageError);
}

TEST(CompileOptions, SeparateCompilationStopsAtAnObject) {
  EXPECT_EQ(CompileOptions::Parse({"-dc", "a.asc"}).goal, CompileOptions::Goal::kObject);
  EXPECT_EQ(CompileOptions::Parse({"-dc", "-xcce", "a.o"}).goal, CompileOptions::Goal::kLink);
}

}  // namespace
}  // namespace ascsim
