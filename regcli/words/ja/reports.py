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
    "used.rows": "使用 {n:,} 行、除外 {dropped:,} 行。",
    "used.counts": "度数（{column}）の合計 n = {n:,}、除外 {dropped:,} 行。",
    "left.counter": "{name}（連番）",
    "left.row_names": "{name}（行名）",
    "left.text": "{name}（文字）",
    "left.date": "{name}（日付）",
    "left.empty": "{name}（空）",
    "left.number": "{name}",
    # The fit
    "equation.label": "回帰式:",
    "significant": "{level}水準で有意です",
    "not_significant": "5%水準で有意ではありません",
    "conclusion.positive": "相関は正で、{verdict}（p {p:=}）。",
    "conclusion.negative": "相関は負で、{verdict}（p {p:=}）。",
    "conclusion.zero": "相関はゼロで、{verdict}（p {p:=}）。",
    "conclusion.regression": "回帰は{verdict}（p {p:=}）。",
    "coefficients": "回帰係数",
    "coefficients.robust": "回帰係数（{kind} 標準誤差）",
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
    "calibrate.outside": "検量線の範囲外",
    "calibrate.standards": "標準試料の逆算値",
    "calibrate.found": "逆算値",
    "calibrate.recovery": "回収率 %",
    "calibrate.legend": "! 真の値からのずれが{percent}%を超えます",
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
    "drop_one": "各項を除いたときのF検定",
    "influential": "影響の大きい行",
    "leverage": "てこ比",
    "student_residual": "スチューデント化残差",
    "cooks_d": "クックの距離",
    "finding.sound": (
        "問題は見つかりません。残差は独立でばらつきも一様に見え、回帰式を左右する行もありません。"
    ),
    "finding.few_rows": "残差を判定するには行数が足りません。図で確かめてください。",
    "finding.leverage": (
        "回帰式は {lines} 行目だけで決まっています（てこ比 {leverage}）。値が何であってもその点を通り、"
        "ほかの行では確かめられません。近くのデータを追加してください。"
    ),
    "finding.influence": (
        "{lines} 行目は x がほかから離れていて、回帰式を強く引っ張っています（てこ比 {leverage}、"
        "クックの距離 {cooks}）。除いた場合と比べてください。"
    ),
    "finding.curvature": (
        "残差に曲がりがあります（RESET p {p:=}）。モデルの形が合わず、予測に偏りが出ます。"
        "高次の項か変数変換を試してください。"
    ),
    "finding.lack_of_fit": (
        "同じ x の繰り返しの平均から、純誤差では説明できないほどずれています（当てはまりの悪さ p {p:=}）。"
    ),
    "finding.spread": (
        "残差のばらつきが一様ではありません（p {p:=}）。推定値は使えますが、標準誤差と区間は不正確です。"
        "頑健標準誤差か重みを使ってください。"
    ),
    "finding.outliers": (
        "{lines} 行目は外れ値です（{count} 行、スチューデント化残差 {t}）。"
        "測定や入力の誤りがないか確かめてください。"
    ),
    "finding.not_normal": (
        "残差が正規分布に従っていません（歪度 {skew}、尖度 {kurtosis}）。予測区間は不正確で、"
        "行数が少なければp値も不正確です。log(y) などの変換を試してください。"
    ),
    "finding.autocorrelation": (
        "隣り合う行が独立ではなく、残差に自己相関があります（ダービン・ワトソン比 {dw}、2なら無し）。"
        "行数ほどの情報がないため、p値は小さすぎ、区間は狭すぎます。残差を行の順に見てください。"
    ),
    "finding.autocorrelation.bent": (
        "残差には自己相関もあります（ダービン・ワトソン比 {dw}、2なら無し）。"
        "モデルの形を直しても残るなら隣り合う行は独立でなく、p値は小さすぎ、区間は狭すぎます。"
    ),
    "finding.alternating": (
        "残差が行ごとに交互に振れる負の自己相関があり（ダービン・ワトソン比 {dw}、2なら無し）、"
        "p値は不正確です。"
    ),
    "finding.collinear": (
        "多重共線性があります: {names}（VIF 最大 {vif}）。予測には使えますが、個々の係数は不安定です。"
    ),
}
