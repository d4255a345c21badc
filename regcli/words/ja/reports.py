"""Labels and sentences of reports, in Japanese."""

REPORTS = {
    "comma": "、",
    "semicolon": "。",
    "more": "ほか{count}件",
    "continued": "（続き）",
    "note": "備考",
    "note.prefix": "注: {text}",
    "try_next": "次に試すコマンド:",
    "reading": "読み込み中",
    "paste": "表を貼り付けてから、新しい行で {key} を押してください。",
    "line": "行",
    "the_fit": "この結果",
    "fit_number": "{number} 番目の回帰",
    "first_rows": "先頭の {count:,} 行です。全体は to_pandas() で得られます。",
    "title.fit": "回帰分析",
    "title.table": "相関表",
    "title.predict": "予測",
    "title.residuals": "残差",
    "title.diagnose": "回帰診断",
    "title.select": "変数選択",
    "title.calibrate": "検量線",
    "title.describe": "データの概要",
    "title.agree": "2つの測定法の比較",
    # Rows and columns
    "used.columns": "目的変数: {y}、説明変数: {x}。",
    "used.nothing": "なし",
    "used.weights": "重み: {weights}。",
    "used.left_out": "使わない列: {columns}。",
    "used.rows": "使用 {n:,} 行",
    "used.counts": "度数（{column}）の合計 n = {n:,}",
    "used.dropped": "{used}、除外 {count:,} 行。",
    "used.dropped.why": "{used}、除外 {count:,} 行: {reasons}。",
    "used.skipped": "読み飛ばし: {reasons}。",
    "used.replicates": "繰返し {count} 列、{rows:,} 行から n = {n:,}",
    "used.where": "条件: {conditions:;}。",
    "used.sums": "n = {n:,} の平方和から計算しました。",
    "used.samples": "試料は {count:,} 行です。",
    "used.trials": "試行回数: {name}。",
    "used.absorb": "固定効果: {name}（{count:,} 水準）。",
    "unused.missing": "欠測 {count:,} 行",
    "unused.missing_in": "欠測 {count:,} 行（{columns}）",
    "unused.in_column": "{name} に {count:,}",
    "unused.filtered": "指定 {count:,} 行",
    "unused.summary": "合計など {count:,} 行",
    "unused.comment": "コメント {count:,} 行",
    "unused.text": "表題・注など {count:,} 行",
    "unused.blank": "空行 {count:,} 行",
    "left.counter": "{name}（連番）",
    "left.row_names": "{name}（行名）",
    "left.text": "{name}（文字）",
    "left.date": "{name}（日付）",
    "left.empty": "{name}（空）",
    "left.odd": "{name}（数値でも水準名でもない）",
    "left.number": "{name}",
    # The fit
    "equation.label": "回帰式:",
    "equation.slope_only": "回帰式: y - ȳ = {slope}·(x - x̄)",
    "equation.effect": "+ {name} ごとの効果",
    "significant": "有意水準{level}で有意です",
    "conclusion.positive": "相関は正で、{verdict}（p {p:=}）。",
    "conclusion.negative": "相関は負で、{verdict}（p {p:=}）。",
    "conclusion.regression": "回帰は{verdict}（p {p:=}）。",
    "conclusion.no_correlation": "有意水準5%で、相関があるとはいえません（p {p:=}）。",
    "conclusion.no_regression": "有意水準5%で、回帰は有意ではありません（p {p:=}）。",
    "coefficients": "回帰係数",
    "coefficients.partial": "偏回帰係数",
    "term": "項",
    "intercept": "切片",
    "intercept.word": "切片",
    "slope": "傾き",
    "estimate": "推定値",
    "std_error": "標準誤差",
    "low": "{level}下限",
    "high": "{level}上限",
    "standardised": "標準偏回帰係数:",
    "anova": "分散分析表",
    "anova.legend": "** 有意水準1%で有意、* 有意水準5%で有意",
    "anova.legend.split": "S 平方和、φ 自由度、V = S/φ",
    "anova.legend.wald": "S 平方和、φ 自由度、V = S/φ。頑健な F({df}, {df_residual}) = {f}",
    "marks.legend": "** 有意水準1%で有意、* 有意水準5%で有意",
    "source": "要因",
    "ss": "平方和S",
    "df": "自由度φ",
    "ms": "分散V",
    "regression": "回帰 S_R",
    "residual": "残差 S_E",
    "total": "計 S_T",
    "total.uncentred": "計 S_T（非中心）",
    "total.within": "水準内 S_T",
    "r": "相関係数 r",
    "multiple_r": "重相関係数 R",
    "r_squared": "寄与率 R² = S_R/S_T",
    "r_squared.uncentred": "寄与率（非中心）R² = S_R/S_T",
    "r_squared.within": "水準内 R²",
    "r_squared.levels": "水準を含む R²",
    "adj_r_squared": "自由度調整済寄与率",
    "residual_sd": "残差標準偏差",
    "mean_of": "{name}の平均",
    "groups": "{by}で層別した回帰（{count:,} 群）",
    "groups.error": "±標準誤差",
    "groups.ratio": "比: {name}",
    "reason.too_few_rows": "行数不足",
    "reason.constant_x": "xが一定",
    "reason.aliased": "項が重複",
    "reason.no_df": "残差の自由度なし",
    "reason.constant_y": "yが一定",
    "reason.perfect": "残差がゼロ",
    "reason.no_value": "曲線の値が定まらない",
    "reason.unidentified": "パラメータを区別できない",
    "reason.no_minimum": "収束しない",
    "reason.barely_determined": "ほとんど決まらない",
    "reason.other_minimum": "別の極小あり",
    "reason.not_monotonic": "単調でない",
    "reason.no_pattern": "ノイズの可能性",
    "reason.separated": "分離",
    # Working
    "sum": "合計",
    "mean": "平均",
    "midpoint": "階級値",
    "steps.sums": "合計（x = {x}、y = {y}）",
    "steps.totals": "合計と平均（n = {n}）",
    "steps.centred": "平方和と積和",
    "steps.matrix": "偏差平方和・積和行列 S_jk",
    "steps.matrix.origin": "原点まわりの平方和・積和行列 S_jk",
    "steps.normal": "正規方程式",
    "steps.solution": "正規方程式の解",
    "steps.line": "回帰式 y = b₀ + b₁·x",
    "steps.covariance": "分散と共分散による計算（n で割る）",
    "steps.split": "平方和の分解 S_T = S_R + S_E",
    "steps.test": "F検定",
    "steps.coding": "{name}: {code} = ({axis} - {axis}₀)/h、仮平均 {axis}₀ = {origin}、区間の幅 h = {width}",
    "steps.check": "検算: 2通りの Σuvf が一致します",
    "steps.original": "元の単位に戻す",
    "steps.t_test": "回帰係数の t 検定（帰無仮説: 0 である）",
    "steps.intervals": "区間推定（信頼率{level}）",
    "steps.hypothesis": "{hypothesis} の t 検定",
    "steps.at": "{at} での予測",
    "steps.pair": "{x}（x）と {y}（y）、n = {n}",
    "steps.fisher": "z 変換と区間推定（信頼率{level}）",
    "step.weighted": "合計はすべて重み付きで、n は重みの合計です。",
    "step.inverse": "c_j は積和行列の逆行列の対角要素です。",
    "step.of_mean": "母回帰の信頼区間（信頼率{level}）:",
    "step.of_one": "個々のデータの予測区間（信頼率{level}）:",
    "step.of_ranks": "x と y は順位です。",
    "step.partial": "ほかの列に回帰した残差どうしの相関 r = {right}",
    "step.large_wave": "大波: メディアンに対する符号が一致 {agree}、不一致 {disagree}",
    "step.small_wave": "小波: 直前の値からの増減が一致 {agree}、不一致 {disagree}",
    "step.exact_ranks": "順位の {n}! 通りの組合せのうち、同じ以上に強い r になる割合: p = {p}",
    # Correlation tables and matrices
    "margin": "計",
    "table.title": "相関表: 縦 y = {y}、横 x = {x}",
    "table.axis": "{name}: {start}〜{end}、幅 {width} の {count} 階級。",
    "table.left": "見出しは階級値で、各階級は下限を含みます。濃いほど度数が多くなります。",
    "table.right": "見出しは階級値で、各階級は上限を含みます。濃いほど度数が多くなります。",
    "table.line": "回帰式 {y} = 切片 + 傾き·{x}",
    "table.from_table": "相関表から",
    "table.from_rows": "元のデータから",
    "corr.pearson": "ピアソンの相関係数",
    "corr.spearman": "スピアマンの順位相関係数",
    "corr.legend": "濃いほど相関が強くなります。",
    "corr.tests": "無相関の検定と信頼区間（フィッシャーのz変換）",
    "corr.pair": "組",
    "corr.sign": "符号検定（大波の相関・小波の相関）",
    "corr.partial": "偏相関係数（{method}）",
    "corr.titled": "{title}と信頼区間",
    "corr.names": "{a}と{b}",
    "corr.in_group": "{group} の {names}",
    "corr.strongest": (
        "最も強いのは {pair} です（r = {r}）。{total:,} 組のうち {count:,} 組が有意水準5%で有意です。"
    ),
    "corr.none_significant": "有意水準5%で有意な相関はありません。最も強いのは {pair} です（r = {r}）。",
    "corr.fisher": "z 変換による検定統計量は u₀ = {u} です。",
    "corr.test": "{hypothesis} の検定（z 変換）",
    "corr.large_wave": "大波",
    "corr.small_wave": "小波",
    "corr.large_wave.answer": "大波では、{verdict}（p {p:=}）。",
    "corr.small_wave.answer": "小波では、{verdict}（p {p:=}）。",
    "corr.agree": "一致",
    "corr.disagree": "不一致",
    "corr.waves.legend": "大波はメディアンの上下、小波は直前からの増減の符号です。0 は除きます。",
    "corr.wave.positive": "有意水準{level}で正の相関があります",
    "corr.wave.negative": "有意水準{level}で負の相関があります",
    "corr.wave.none": "有意水準{level}で相関があるとはいえません",
    "corr.only_strongest": (
        "全 {total:,} 組のうち、相関の強い {count} 組を示します。すべて見るには [--format csv] "
        "を付けてください。"
    ),
    # Charts
    "chart.scatter": "相関図（散布図）",
    "chart.observed": "実測値と予測値",
    "chart.residuals": "残差と予測値",
    "chart.qq": "正規Q-Qプロット",
    "chart.normal": "正規分布の分位点",
    "chart.line": "行番号",
    "chart.row": "データの順番",
    "chart.in_order": "行の順に見た残差",
    "chart.against": "{name}と残差",
    "chart.uncentred": "非中心 R² = {r_squared}",
    "chart.partial": "偏相関 r = {r}",
    "chart.proportion": "{y} の割合（区間ごと）",
    "chart.rate": "{names} 1 単位あたりの {y}",
    "fitted_value": "予測値",
    "residual.word": "残差",
    "residual.weighted": "重み付き残差",
    "std_residual": "標準化残差",
    "legend.fit": "回帰式",
    "legend.confidence": "{level}信頼区間",
    "legend.prediction": "{level}予測区間",
    "legend.overlap": "2-9 重なった点の数",
    "legend.density": "1マスの行数: {steps}",
    "legend.rows": "行数",
    # Prediction and calibration
    "predict.title": "{name}の予測値と{level}区間",
    "predict.fitted": "予測値",
    "predict.conf_low": "信頼下限",
    "predict.conf_high": "信頼上限",
    "predict.pred_low": "予測下限",
    "predict.pred_high": "予測上限",
    "predict.legend": "信頼区間は母平均、予測区間は新しい1個の観測値の範囲です。",
    "predict.legend.outside": "信頼区間は母平均、予測区間は新しい1個の観測値の範囲です。! は外挿です。",
    "predict.title.logistic": "{name} の確率と {level} 区間",
    "predict.title.poisson": "{name} の期待値と {level} 区間",
    "predict.outside": "! データの範囲外",
    "calibrate.estimates": "{y}の測定値から逆推定した{x}",
    "calibrate.replicates": "測定回数",
    "calibrate.lod": "検出下限（LOD）",
    "calibrate.loq": "定量下限（LOQ）",
    "calibrate.below_lod": "検出下限未満",
    "calibrate.below_loq": "定量下限未満",
    "calibrate.standards": "標準試料の逆算値",
    "calibrate.found": "逆算値",
    "calibrate.recovery": "回収率 %",
    "calibrate.legend": "! 真の値からのずれが{percent}%を超えます",
    "calibrate.extrapolated": "標準の範囲外",
    "calibrate.unbounded": "区間に限界なし",
    "calibrate.replicates_disagree": "測定値が不一致",
    "calibrate.slip": (
        "{lines} 行目の標準試料がほかと合わず、結果全体をゆがめているため、LOD と LOQ は示しません。"
        "誤りがないか確かめるか、除くなら [--exclude {exclude}] を付けてください。"
    ),
    "calibrate.fan": (
        "ばらつきが{name}とともに増えるため、重みなしでは LOD と LOQ を正しく求められず、"
        "低濃度側の区間も広すぎます。[--weights {weights}] を付けてください。"
    ),
    "calibrate.spread": (
        "ばらつきが{name}で変わるため、LOD と LOQ を正しく求められず、区間も不正確です。"
        "ばらつきがそろう [--weights] を選んでください。"
    ),
    "calibrate.curvature": ("標準試料がこの検量線から曲がって外れるため、結果に偏りが出ます。"),
    "calibrate.intercept": (
        "標準試料は原点を通らず（切片 {intercept}）、結果に偏りが出ます。切片を入れてください。"
    ),
    "calibrate.legend.slip": "! ほかの標準試料と合いません",
    "calibrate.sample": "試料",
    "calibrate.on_line": "{line} 行目",
    "calibrate.dilution": "希釈",
    "calibrate.off_curve": "検量線の外",
    "calibrate.addition": "添加前の溶液中の量は {x} です（標準誤差 {error}、{level} 区間 {low} ～ {high}）。",
    "calibrate.addition.unbounded": "添加による信号の増加が明確でないため、推定値 {x} の区間は定まりません。",
    "calibrate.additions": "添加前の量",
    "calibrate.fan.compared": (
        "ばらつきが {name} によって変わるため、このあてはめでは検出下限・定量下限を正しく求められず、"
        "区間も場所によって広すぎたり狭すぎたりします。"
    ),
    "calibrate.best.weights": (
        "標準の逆算は [--weights {weights}] が最良です。相対誤差の和は {best}% で、現在は {used}% です。"
    ),
    "calibrate.best.none": "標準の逆算は重みなしが最良です。相対誤差の和は {best}% で、現在は {used}% です。",
    "calibrate.best.same": "逆算の合わない標準がありますが、通常の重みではこれ以上改善しません。",
    "calibrate.weightings": "重みの比較",
    "calibrate.weights": "重み",
    "calibrate.weights.used": "使用中",
    "calibrate.weights.best": "最良",
    "calibrate.unweighted": "なし",
    "calibrate.relative_error": "相対誤差の和 %",
    "calibrate.no_signal": "信号なし",
    "calibrate.no_curve": "検量線なし",
    "calibrate.left_out": (
        "標準が {name} によって異なるため、1本の検量線では合いません。分析種やプレートの列なら [-g {name}] "
        "を指定してください。"
    ),
    "calibrate.doses": "{y} に対応する {x}",
    # Selection
    "select.selected": "{count}個の候補から選んだ項: {names}",
    "select.stepwise": "変数増減法（{by}）",
    "select.forward": "変数増加法（{by}）",
    "select.backward": "変数減少法（{by}）",
    "select.all": "総当たり法: 項の数ごとの最良の組",
    "select.by_f": "F_in = {f_in}、F_out = {f_out}",
    "select.step": "手順",
    "select.add": "追加",
    "select.remove": "除去",
    "select.size": "項の数",
    "select.terms": "項",
    "select.legend": "< {by} が最小",
    # Diagnostics
    "tests": "残差の検定",
    "test": "検定",
    "checks": "調べること",
    "statistic": "統計量",
    "test.durbin_watson": "ダービン・ワトソン比",
    "test.breusch_pagan": "ブルーシュ・ペーガン",
    "test.jarque_bera": "ジャック・ベラ",
    "test.curvature": "RESET",
    "test.lack_of_fit": "当てはまりの悪さ",
    "checks.durbin_watson": "自己相関（2なら無し）",
    "checks.breusch_pagan": "不等分散",
    "checks.jarque_bera": "正規性からのずれ",
    "checks.curvature": "曲がり",
    "checks.lack_of_fit": "純誤差を超えるずれ",
    "predicted_r_squared": "予測寄与率",
    "influential": "影響の大きい行",
    "leverage": "てこ比",
    "student_residual": "スチューデント化残差",
    "cooks_d": "クックの距離",
    "finding.sound": (
        "問題は見つかりません。残差は独立でばらつきも一様に見え、回帰式を左右する行もありません。"
    ),
    "finding.few_rows": (
        "目立つ問題はありませんが、行数が少なく、検定では多くの問題を見つけられません。図で確かめてください。"
    ),
    "finding.leverage": (
        "回帰は {lines} 行目（{count} 行）で決まっています。値が何であってもその点を通り、"
        "ほかの行では確かめられません。その付近のデータを増やしてください。"
    ),
    "finding.influence": (
        "{lines} 行目（{count} 行）は x がほかから離れ、ほかの行の傾向とも合わず、回帰を引っ張っています。"
        "除いた場合と比べてください。"
    ),
    "finding.curvature": (
        "残差が曲線を描いています（残差変動の {share}）。モデルの形が合っておらず、予測に偏りが出ます。"
    ),
    "finding.lack_of_fit": (
        "同じ x での平均からのずれが、繰返しのばらつきでは説明できません（当てはまりの悪さ、p {p:=}）。"
        "モデルの形が違うか、繰返しが誤差を共有していて独立ではありません。"
    ),
    "finding.spread": (
        "残差のばらつきが{name}によって約 {ratio} 倍変わります。推定値は使えますが、"
        "標準誤差と区間は正しくありません。"
    ),
    "finding.outliers": (
        "{lines} 行目（{count} 行）は外れ値で、ほかの行の回帰から大きく離れています。"
        "測定や入力の誤りがないか確かめてください。"
    ),
    "finding.not_normal": (
        "残差が正規分布に従っていません（歪度 {skew}、尖度 {kurtosis}）。予測区間は信頼できず、"
        "行数が少なければ p 値も同様です。"
    ),
    "finding.autocorrelation": (
        "隣り合う行が独立ではなく、残差に自己相関があります（約 {rho}）。情報は行数ほど多くないため、"
        "一般にp値は小さすぎ、区間は狭すぎます。"
    ),
    "finding.autocorrelation.bent": (
        "残差には自己相関もあります（約 {rho}）。モデルを直しても残るなら、隣り合う行は独立ではなく、p "
        "値は小さすぎ、区間は狭すぎます。"
    ),
    "finding.alternating": (
        "残差の符号が行ごとに入れ替わります（負の自己相関、約 {rho}）。p 値は信頼できません。"
    ),
    "finding.collinear": (
        "多重共線性があります: {names}（VIF 最大 {vif}）。予測には使えますが、個々の係数は不安定です。"
    ),
    "finding.sound.robust": "頑健な標準誤差で対処できない問題は見当たりません。",
    "finding.sound.exact": "末尾の桁の丸めを除いて、モデルは完全に当てはまります。",
    "finding.leverage.decisive": (
        "結果は x の離れた {lines} 行目（{count} 行）によるもので、ほかの行には関係が見られません（p "
        "{p:=}）。その行を確かめるか、間のデータを増やしてください。"
    ),
    "finding.autocorrelation.subjects": (
        "{name} が同じ行は誤差を共有しており、独立ではありません。p 値は小さすぎ、区間は狭すぎます。"
    ),
    "finding.borderline.lasting": (
        "残差の変動がラグ {lags} より長く続くため、頑健な標準誤差でも小さすぎるおそれがあります。"
        "期間を延ばすか、変動をモデルに入れてください。"
    ),
    "finding.outliers.among": (
        "{lines} 行目のどれかが外れ値です。ほかの行のばらつきより大きく食い違いますが、"
        "どれが正しいかはデータからは分かりません。誤りがないか確かめてください。"
    ),
    "finding.borderline": "はっきりした問題はありませんが、{hints}の兆しがあります。図で確かめてください。",
    "finding.outliers.many": (
        "{lines} 行目など、多くの行がほかの行の回帰から大きく離れています。誤りか、"
        "性質の違うデータが混じっているおそれがあります。"
    ),
    "finding.curvature.product": (
        "ある列の効果が別の列によって変わります。{term} で残差変動の {share} を説明でき、"
        "入れないと予測に偏りが出ます。"
    ),
    "finding.spread.fan": (
        "残差のばらつきが{name}とともに約 {ratio} 倍に増えます。重みを付けないと、"
        "標準誤差と区間は正しくありません。"
    ),
    "finding.left_out": (
        "列「{name}」はモデルに入っていませんが、残差変動の {share} を説明します。"
        "目的変数の結果や繰返しではなく原因なら、モデルに入れてください。"
    ),
    "finding.binary_response": (
        "{name} の値は {values} だけです。直線では 0 未満や 1 を超える割合を予測することがあり、"
        "残差も正規・等分散になりません。ロジスティック回帰が適しています。"
    ),
    "finding.intercept": (
        "データは原点を通りません。切片を入れると {intercept} です（p {p:=}）。0 に固定すると傾きが偏ります。"
    ),
    "finding.curvature.shape": (
        "点が曲線からなめらかにずれており、残差変動の {share} を占めます。曲線の形がデータに合っていません。"
    ),
    "finding.curvature.link": "{name} の効果はモデルの尺度で直線的でなく（p {p:=}）、1つの比では表せません。",
    "finding.overdispersed": (
        "計数の分散がモデルの想定の {dispersion} 倍あります。項が足りないか、"
        "事象がまとまって起きているようです。"
    ),
    "finding.few_rows.events": (
        "目立つ問題はありませんが、係数あたりの事象（または非事象）が 10 未満のため、検定と区間は大まかです。"
    ),
    "finding.sound.family": (
        "あてはめが考慮していない曲がり、外れ値、過分散は見つかりませんでした。行の独立性は調べていません。"
    ),
    "finding.nearly_separated": (
        "結果がほぼ完全に分離しています。少数の行があてはめを決めており、"
        "比と区間にはほとんど意味がありません。"
    ),
    "errors.robust": "{title}（{kind} 標準誤差）",
    "errors.hac": "{title}（Newey–West 標準誤差、ラグ {lags}）",
    "errors.clustered": "{title}（{name} によるクラスター標準誤差、{count:,} クラスター）",
    "errors.quasi": "{title}（過分散を考慮した標準誤差）",
    "term_tests": "各項の検定（タイプ II）",
    "the_fitted_value": "予測値",
    "hint.curvature": "曲がり",
    "hint.spread": "不等分散",
    "hint.autocorrelation": "自己相関",
    "brief.intercept": "ただしデータは原点を通りません（切片 {intercept}）。切片を入れてください。",
    "brief.binary_response": "ただし目的変数が2値です。[--family logistic] を検討してください。",
    "brief.outliers": "ただし {lines} 行目（{count} 行）は外れ値です。diagnose を参照。",
    "brief.outliers.many": "ただし外れ値が多数あります。diagnose を参照。",
    "brief.leverage": "ただし回帰は {lines} 行目（{count} 行）で決まり、ほかの行では確かめられません。",
    "brief.influence": "ただし x の離れた {lines} 行目（{count} 行）が回帰を引っ張っています。",
    "brief.leverage.decisive": "ただし {lines} 行目（{count} 行）を除くと、関係は見られません。",
    "brief.autocorrelation.subjects": "ただし {name} が同じ行は独立ではありません。対策: [--cluster {name}]",
    "brief.borderline.lasting": (
        "ただし残差の変動がラグ {lags} より長く続き、p 値はなお小さすぎるおそれがあります。"
    ),
    "brief.outliers.among": "ただし {lines} 行目のどれかが外れ値です。確かめてください。",
    "brief.left_out": "ただしモデルにない「{name}」が残差変動の {share} を説明します。",
    "brief.curvature": "ただし残差が曲がっており、モデルの形が合いません。diagnose を参照。",
    "brief.curvature.product": "ただし交互作用 {term} がモデルにありません。diagnose を参照。",
    "brief.lack_of_fit": "ただし繰返しの平均に当てはまっていません。diagnose を参照。",
    "brief.autocorrelation": "ただし残差に自己相関があり、p 値は信頼できません。対策: [--robust hac]",
    "brief.autocorrelation.bent": "ただし残差に自己相関があります。diagnose を参照。",
    "brief.alternating": "ただし残差の符号が交互で、p 値は不正確です。対策: [--robust hac]",
    "brief.spread": "ただしばらつきが{name}で変わり、p 値は不正確です。対策: [--robust hc3]",
    "brief.spread.fan": "ただしばらつきが{name}とともに増えます。対策: [--weights {weights}]",
    "brief.not_normal": "ただし残差が正規分布に従っていません。diagnose を参照。",
    "brief.collinear": "ただし多重共線性があり、個々の係数は不安定です。",
    "brief.barely_determined": "ただし {names} はこのデータからほとんど決まりません。",
    "brief.other_minimum": "ただしパラメータの別の値でも、ほぼ同じようにあてはまります。",
    "brief.other_minimum.better": "ただしパラメータの別の値のほうが、よくあてはまります。",
    "brief.curvature.shape": (
        "ただし点が曲線からずれており、形が合っていません。diagnose を参照してください。"
    ),
    "brief.no_pattern": "ただし水平線とほとんど変わらず、ノイズだけかもしれません。",
    "brief.curvature.link": (
        "ただし {name} の効果は曲がっており、1つの比では表せません。diagnose を参照してください。"
    ),
    "brief.nearly_separated": "ただし結果がほぼ完全に分離しており、比にはほとんど意味がありません。",
    "brief.few_rows.events": "係数あたりの事象（または非事象）が 10 未満のため、大まかな値です。",
    # Further questions
    "hypotheses": "仮説の検定",
    "hypothesis": "仮説",
    "hypothesis.one_sided": "片側 ",
    "hypothesis.rejected": "有意水準{level}で、{hypothesis} は棄却されます（{sides}p {p:=}）。",
    "hypothesis.kept": "有意水準{level}で、{hypothesis} は棄却されません（{sides}p {p:=}）。",
    "hypothesis.shown": "有意水準{level}で、{hypothesis} といえます（{sides}p {p:=}）。",
    "hypothesis.not_shown": "有意水準{level}で、{hypothesis} とはいえません（{sides}p {p:=}）。",
    "hypothesis.untested": "{hypothesis} は、標準誤差がないため検定できません。",
    "replicates.title": "繰返しのある回帰の分散分析表",
    "replicates.lack_of_fit": "当てはまりの悪さ S_lof",
    "replicates.between": "級間 S_A",
    "replicates.within": "級内（純誤差）S_e",
    "replicates.legend": "S_A = S_R + S_lof。F₀ は級内の分散に対する比。** 1%、* 5%で有意",
    "replicates.misfit": (
        "当てはまりの悪さは有意水準{level}で有意です（p {p:=}）。モデルは繰返しの平均から外れています。"
    ),
    "replicates.fits": "当てはまりの悪さは、有意水準{level}で有意ではありません（p {p:=}）。",
    "replicates.untested": "繰返しの値がすべて一致するため、当てはまりの悪さは検定できません。",
    "comparison.slopes": "傾きは群によって異なります（有意水準{level}、p {p:=}）。",
    "comparison.intercepts": (
        "切片は群によって異なります（有意水準{level}、p {p_intercepts:=}）。"
        "傾きに差があるとはいえません（p {p:=}）。"
    ),
    "comparison.none": "群の間で、傾き（p {p:=}）にも切片（p {p_intercepts:=}）にも差があるとはいえません。",
    "comparison.no_slopes": "群の間で傾きに差があるとはいえません（p {p:=}）。",
    "comparison.title": "群の比較",
    "comparison.difference": "要因",
    "comparison.row.slopes": "傾きの差（別々の式 対 平行）",
    "comparison.row.intercepts": "切片の差（平行 対 1つの式）",
    "comparison.legend": "誤差分散は各群で等しいとします。** 1%、* 5%で有意",
    "comparison.parallel": "平行とした場合の共通の傾き",
    "stationary.maximum": "最大点",
    "stationary.minimum": "最小点",
    "stationary.saddle": "鞍点",
    "stationary.at": "{at}",
    "stationary.value": "{at}（{y} = {value}）",
    "stationary.inside": "{kind}は {place} です。",
    "stationary.outside": "{kind}はデータの範囲外で、{place} です。",
    "stationary.doubtful": (
        "曲がりが有意でないため（p {p:=}）、{kind}があるとはいえません。式の上では {place} です。"
    ),
    "page.source": "データ: {files}",
    "page.checks": "回帰診断",
    "spec.mean": "{y}の平均",
    "spec.single": "個々の{y}",
    "spec.above": "{low} 以上",
    "spec.below": "{high} 以下",
    "spec.between": "{low}〜{high}",
    "spec.within": "{subject}が {limits} に収まるのは、{where:;}です。",
    "spec.nowhere": "{subject}が {limits} に収まるといえる {x} はありません。",
    "spec.all": "下のすべての場合で、{answer}",
    "spec.from_to": "{x} が {start}〜{end} のとき",
    "spec.from": "{x} が {start} 以上のとき",
    "spec.to": "{x} が {end} までのとき",
    "spec.everywhere": "すべての {x}",
    "spec.fixed": "条件は {at} です。",
    "spec.data": "データの {x} は {low}〜{high} です。",
    "spec.beyond": "データの範囲（{x} が {low}〜{high}）の外は外挿で、確かめられていません。",
    "spec.one_sided": "片側",
    "spec.two_sided": "両側",
    "spec.confidence": "母回帰の{sides}{level}信頼区間によります。",
    "spec.prediction": "個々のデータの{sides}{level}予測区間によります。",
    "spec.title": "{y}が {limits} に収まる {x}",
    "spec.start": "下端",
    "spec.end": "上端",
    "spec.none": "なし",
    "spec.no_band": "行数不足",
    "spec.legend": "– は端なし、! は外挿です。",
    "spec.none_shared": "下のすべての場合に共通する {x} はありません。範囲はそれぞれ異なります。",
    "spec.only_beyond": (
        "データの範囲では、{subject}が {limits} に収まるとはいえません。外挿では {where:;}です。"
    ),
    "describe.size": "{rows:,} 行、{count:,} 列（{kinds}）。",
    "describe.number.count": "数値 {count:,} 列",
    "describe.date.count": "日付 {count:,} 列",
    "describe.text.count": "文字 {count:,} 列",
    "describe.read": "{file}: {parts}。",
    "describe.number": "数値",
    "describe.date": "日付",
    "describe.text": "文字",
    "describe.column": "列",
    "describe.missing": "欠測",
    "describe.invalid": "不正",
    "describe.min": "最小値",
    "describe.mean": "平均",
    "describe.max": "最大値",
    "describe.sd": "標準偏差",
    "describe.first": "最初",
    "describe.last": "最後",
    "describe.levels": "水準数",
    "describe.commonest": "多い順",
    "describe.nested": "入れ子",
    "form.text": "テキスト",
    "form.workbook": "ワークブック",
    "form.json": "JSON",
    "form.parquet": "Parquet",
    "form.frame": "メモリ上のデータ",
    "form.comma": "カンマ区切り",
    "form.tab": "タブ区切り",
    "form.semicolon": "セミコロン区切り",
    "form.space": "空白区切り",
    "form.delimiter": "{mark} 区切り",
    "form.header": "見出しは {line} 行目",
    # Curves
    "curve.parameters": "パラメータ",
    "curve.parameter": "パラメータ",
    "curve.rss": "残差平方和",
    "curve.replicates": "あてはまりの悪さと純誤差",
    # Agreement
    "agree.bias.none": "{x} に対する {y} の系統誤差は、一定・比例とも認められません。",
    "agree.bias.constant": (
        "{y} には {x} に対して {intercept} の一定系統誤差があります。比例系統誤差は認められません。"
    ),
    "agree.bias.proportional": (
        "{y} には {x} に対して {percent}% の比例系統誤差があります。一定系統誤差は認められません。"
    ),
    "agree.bias.both": (
        "{y} には {x} に対して {intercept} の一定系統誤差と {percent}% の比例系統誤差があります。"
    ),
    "agree.bias.unknown": "試料が少ないかばらつきが大きく、{x} に対する {y} の系統誤差は判断できません。",
    "agree.possible": "比例系統誤差は {low}% ～ {high}% の範囲でありえます。",
    "agree.deming_differs": (
        "これは Passing-Bablok 法の結果です。Deming 法の区間では結論が異なるため、確定的ではありません。"
    ),
    "agree.limits": (
        "差 {y} - {x} の平均は {mean} で、差の {level} は {lower} ～ {upper} に入ると見込まれます。"
    ),
    "agree.limits.sloping": (
        "差 {y} - {x} の平均は {mean}、{level} 一致限界は {lower} ～ {upper} です。"
        "ただし差は値の大きさによって変わるため、同じような試料にしかあてはまりません。"
    ),
    "agree.lines": "両方の誤差を考慮した回帰直線",
    "agree.legend": "系統誤差がなければ切片は 0、傾きは 1 です。Deming 法の誤差分散比は {ratio} です。",
    "agree.passing_bablok": "Passing-Bablok",
    "agree.deming": "Deming",
    "agree.intercept": "切片",
    "agree.slope": "傾き",
    "agree.mean": "差の平均",
    "agree.sd": "差の標準偏差",
    "agree.lower": "一致限界の下限",
    "agree.upper": "一致限界の上限",
    "agree.chart.lines": "{method} 回帰直線",
    "agree.chart.differences": "Bland-Altman プロット",
    "agree.chart.mean": "2法の平均",
    "agree.chart.limits": "{level} 一致限界",
    "agree.bias.overall": (
        "{y} には {x} に対して平均 {mean} の系統誤差があります。一定か比例かは、"
        "この試料からは判断できません。"
    ),
    "agree.ties": "同じ値が多いため Passing-Bablok 法の区間に幅がなく、精度の目安になりません。",
    "agree.conf_low": "その区間の下限",
    "agree.conf_high": "上限",
    # Families and fixed effects
    "family.subject.logistic": "{y} のオッズ",
    "family.subject.poisson": "{y} の率",
    "family.ratio": (
        "{x} が 1 増えるごとに、{subject}は {ratio} 倍になります（{level} 区間 {low} ～ {high}）。"
    ),
    "family.ratio.days": (
        "{x} が 1 日進むごとに、{subject}は {ratio} 倍になります（{level} 区間 {low} ～ {high}）。"
    ),
    "family.ratios": "{subject}の倍率（各項の 1 単位あたり、または基準水準に対して）",
    "family.ratio.logistic": "オッズ比",
    "family.ratio.poisson": "率比",
    "family.allowed": "計数の分散はモデルの想定の {dispersion} 倍あり、区間と検定はその分だけ広げています。",
    "family.dispersion": "分散パラメータ",
    "family.split": "逸脱度分析表",
    "family.deviance": "逸脱度",
    "family.regression": "回帰 D_R",
    "family.residual": "残差 D_E",
    "family.total": "計 D_T",
    "family.by.likelihood_ratio": "p は尤度比検定（D_R を χ² とする）による",
    "family.by.quasi_f": "p は F = D_R/(φ·分散パラメータ) による",
    "family.by.wald": "p はロバスト標準誤差による Wald 検定",
    "family.deviance_residual": "逸脱残差",
    "family.misfit": (
        "判定できません。計数は想定の {dispersion} 倍の分散でモデルから外れており、残差の自由度 {df} では、"
        "ばらつきと曲がり・交互作用の不足を区別できません。項の追加を試してください。"
    ),
    "family.wald_differs": "これは尤度比検定の結果です。区間は Wald 法によるもので、より粗い近似です。",
    "family.ratios.left_out": "交互作用やべき乗を含む項の比は1つに定まりません。predict を参照してください",
}
