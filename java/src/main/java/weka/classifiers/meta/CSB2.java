package weka.classifiers.meta;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.core.Instance;
import weka.core.Option;
import weka.core.TechnicalInformation;
import weka.core.Utils;
import wekacs.plugin.Booster;
import wekacs.plugin.Citations;
import wekacs.plugin.Costs;
import wekacs.plugin.Round;

/** AdaBoost with the cost of each error as a factor on the weight of the instance it hit. */
public class CSB2 extends Booster {
  private static final long serialVersionUID = 1L;

  /** The -confidence option. */
  private boolean confidenceRated;

  /** The -rated option. */
  private boolean rated;

  private boolean minimizeExpectedCost;

  public CSB2() {
    super(START_AUTO);
  }

  @Override
  protected String summary() {
    return "Cost-sensitive boosting that multiplies a misclassified instance's weight by the cost"
        + " of that error. With equal costs it predicts as AdaBoostM1 does.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation result =
        Citations.inProceedings(
            "Kai Ming Ting",
            2000,
            "A comparative study of cost-sensitive boosting algorithms",
            "Seventeenth International Conference on Machine Learning");
    result.add(Citations.villalba2002());
    return result;
  }

  @Override
  protected Step step(Round round, Costs costs) {
    return rated ? ratedStep(round, costs) : plainStep(round, costs);
  }

  private Step plainStep(Round round, Costs costs) {
    double error = round.error(round.weights);
    return error > 0.5 - Round.TOLERANCE ? null : stepWith((1 - error) / error, round, costs);
  }

  private Step ratedStep(Round round, Costs costs) {
    double edge = 0;
    for (int row = 0; row < round.weights.length; row++) {
      double margin = round.isWrong(row) ? -round.confidence[row] : round.confidence[row];
      edge += round.weights[row] * margin;
    }
    edge /= Utils.sum(round.weights);
    if (edge < Round.TOLERANCE || edge > 1 - Round.TOLERANCE) {
      return null;
    }
    return stepWith((1 + edge) / (1 - edge), round, costs);
  }

  private Step stepWith(double odds, Round round, Costs costs) {
    double vote = Math.log(odds);
    double[][] errorCosts = costs.errorCosts();
    double cheapest = cheapestError(errorCosts);
    double[] weights = round.weights.clone();
    for (int row = 0; row < weights.length; row++) {
      double exponent = 0.5 * vote * round.confidence[row];
      if (round.isWrong(row)) {
        weights[row] *= errorCosts[round.actual[row]][round.predicted[row]] / cheapest;
        weights[row] *= usesConfidence() ? Math.exp(exponent) : odds;
      } else if (usesConfidence()) {
        weights[row] *= Math.exp(-exponent);
      }
    }
    return new Step(vote, weights);
  }

  @Override
  protected boolean decidesByCost() {
    return minimizeExpectedCost;
  }

  private boolean usesConfidence() {
    return rated || getConfidenceRated();
  }

  /** A correct row's factor is 1, so the result would otherwise depend on the unit of cost. */
  private static double cheapestError(double[][] errorCosts) {
    double cheapest = Double.POSITIVE_INFINITY;
    for (int actual = 0; actual < errorCosts.length; actual++) {
      for (int predicted = 0; predicted < errorCosts.length; predicted++) {
        if (actual != predicted && errorCosts[actual][predicted] > 0) {
          cheapest = Math.min(cheapest, errorCosts[actual][predicted]);
        }
      }
    }
    return cheapest;
  }

  @Override
  protected double voteShare(double[] probabilities) {
    return usesConfidence() ? probabilities[Utils.maxIndex(probabilities)] : 1;
  }

  @Override
  protected double[] predict(Instance row, Costs costs) throws Exception {
    if (!minimizeExpectedCost) {
      return super.predict(row, costs);
    }
    // Weka's evaluation takes the largest probability, so the decision must get all of it.
    double[] decision = new double[row.numClasses()];
    decision[costs.cheapestClass(support(row))] = 1;
    return decision;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + confidenceRatedTipText(), "confidence", 0, "-confidence"));
    options.add(new Option("\t" + ratedTipText(), "rated", 0, "-rated"));
    options.add(new Option("\t" + minimizeExpectedCostTipText(), "M", 0, "-M"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    setConfidenceRated(Utils.getFlag("confidence", options));
    setRated(Utils.getFlag("rated", options));
    minimizeExpectedCost = Utils.getFlag('M', options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    if (getConfidenceRated()) {
      options.add("-confidence");
    }
    if (getRated()) {
      options.add("-rated");
    }
    if (minimizeExpectedCost) {
      options.add("-M");
    }
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  public boolean getConfidenceRated() {
    return confidenceRated;
  }

  public void setConfidenceRated(boolean confidenceRated) {
    this.confidenceRated = confidenceRated;
  }

  public String confidenceRatedTipText() {
    return "Scale each vote and weight update by the probability of the predicted class.";
  }

  public boolean getRated() {
    return rated;
  }

  public void setRated(boolean rated) {
    this.rated = rated;
  }

  public String ratedTipText() {
    return "Scale each vote and weight update by the probability of the predicted class, and also"
        + " take each round's vote from those probabilities rather than from its error rate.";
  }

  public boolean getMinimizeExpectedCost() {
    return minimizeExpectedCost;
  }

  public void setMinimizeExpectedCost(boolean minimizeExpectedCost) {
    this.minimizeExpectedCost = minimizeExpectedCost;
  }

  public String minimizeExpectedCostTipText() {
    return "Predict the class of least expected cost rather than the one with the most votes.";
  }

  public static void main(String[] arguments) {
    runClassifier(new CSB2(), arguments);
  }
}
