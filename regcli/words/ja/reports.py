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
    "significant": "{level}水準で有意です",
    "conclusion.positive": "相関は正で、{verdict}（p {p:=}）。",
    "conclusion.negative": "相関は負で、{verdict}（p {p:=}）。",
    "conclusion.regression": "回帰は{verdict}（p {p:=}）。",
    "conclusion.no_correlation": "有意水準5%で、相関があるとはいえません（p {p:=}）。",
    "conclusion.no_regression": "有意水準5%で、回帰は有意ではありません（p {p:=}）。",
    "coefficients": "回帰係数",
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
    "anova.legend": "** 1%水準で有意、* 5%水準で有意",
    "anova.legend.split": "S 平方和、φ 自由度、V = S/φ",
    "anova.legend.wald": "S 平方和、φ 自由度、V = S/φ。頑健な F({df}, {df_residual}) = {f}",
    "marks.legend": "** 1%水準で有意、* 5%水準で有意",
    "source": "要因",
    "ss": "平方和S",
    "df": "自由度φ",
    "ms": "分散V",
    "regression": "回帰 S_R",
    "residual": "残差 S_E",
    "total": "計 S_T",
    "total.uncentred": "計 S_T（非中心）",
    "r": "相関係数 r",
    "multiple_r": "重相関係数 R",
    "r_squared": "寄与率 R² = S_R/S_T",
    "r_squared.uncentred": "寄与率（非中心）R² = S_R/S_T",
    "adj_r_squared": "自由度調整済寄与率",
    "residual_sd": "残差標準偏差",
    "mean_of": "{name}の平均",
    "groups": "{by}で層別した回帰（{count:,} 群）",
    "reason.too_few_rows": "行数不足",
    "reason.constant_x": "xが一定",
    "reason.aliased": "項が重複",
    "reason.no_df": "残差の自由度なし",
    "reason.constant_y": "yが一定",
    "reason.perfect": "残差がゼロ",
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
    "steps.line": "回帰式 y = a + b·x",
    "steps.covariance": "分散と共分散による計算（n で割る）",
    "steps.split": "平方和の分解 S_T = S_R + S_E",
    "steps.test": "F検定",
    "steps.coding": "{name}: {code} = ({axis} - {axis}₀)/h、仮平均 {axis}₀ = {origin}、区間の幅 h = {width}",
    "steps.check": "検算: 2通りの Σuvf が一致します",
    "steps.original": "元の単位に戻す",
    "step.weighted": "合計はすべて重み付きで、n は重みの合計です。",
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
    "calibrate.estimates": "{y}の測定値から逆推定した{x}",
    "calibrate.replicates": "測定回数",
    "calibrate.lod": "検出限界（LOD）",
    "calibrate.loq": "定量下限（LOQ）",
    "calibrate.below_lod": "検出限界未満",
    "calibrate.below_loq": "定量下限未満",
    "calibrate.standards": "標準試料の逆算値",
    "calibrate.found": "逆算値",
    "calibrate.recovery": "回収率 %",
    "calibrate.legend": "! 真の値からのずれが{percent}%を超えます",
    "calibrate.extrapolated": "検量線の範囲外",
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
    "errors.robust": "{title}（{kind} 標準誤差）",
    "errors.hac": "{title}（Newey–West 標準誤差、ラグ {lags}）",
    "errors.clustered": "{title}（{name} によるクラスター標準誤差、{count:,} クラスター）",
    "term_tests": "各項の検定（タイプ II）",
    "the_fitted_value": "予測値",
    "hint.curvature": "曲がり",
    "hint.spread": "不等分散",
    "hint.autocorrelation": "自己相関",
    "brief.intercept": "ただしデータは原点を通りません（切片 {intercept}）。切片を入れてください。",
    "brief.binary_response": "ただし目的変数は2値で、直線には向きません。",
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
}
