package weka.classifiers.meta;

import java.util.ArrayList;
import java.util.Arrays;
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

  private boolean confidenceRated;
  private boolean minimizeExpectedCost;

  public CSB2() {
    super(START_UNIFORM);
  }

  @Override
  protected String summary() {
    return "Cost-sensitive boosting that multiplies a misclassified instance's weight by the cost"
        + " of that error. With equal costs it predicts as AdaBoostM1 does.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.inProceedings(
        "Kai Ming Ting",
        2000,
        "A comparative study of cost-sensitive boosting algorithms",
        "Seventeenth International Conference on Machine Learning");
  }

  @Override
  protected Step step(Round round, Costs costs) {
    double error = round.error(round.weights);
    if (error > 0.5 - Round.TOLERANCE) {
      return null;
    }
    double odds = (1 - error) / error;
    double vote = Math.log(odds);
    double[][] errorCosts = costs.errorCosts();
    // The update depends on the scale of the costs, so the cheapest error is made to cost 1.
    double cheapest =
        Arrays.stream(errorCosts)
            .flatMapToDouble(Arrays::stream)
            .filter(c -> c > 0)
            .min()
            .orElse(1);
    double[] weights = round.weights.clone();
    for (int row = 0; row < weights.length; row++) {
      double exponent = 0.5 * vote * round.confidence[row];
      if (round.isWrong(row)) {
        weights[row] *= errorCosts[round.actual[row]][round.predicted[row]] / cheapest;
        weights[row] *= confidenceRated ? Math.exp(exponent) : odds;
      } else if (confidenceRated) {
        weights[row] *= Math.exp(-exponent);
      }
    }
    return new Step(vote, weights);
  }

  @Override
  protected void castVote(double[] tally, double vote, double[] probabilities, Costs costs) {
    int predicted = Utils.maxIndex(probabilities);
    tally[predicted] += confidenceRated ? vote * probabilities[predicted] : vote;
  }

  @Override
  protected double[] predict(Instance row, Costs costs) throws Exception {
    double[] probabilities = super.predict(row, costs);
    if (!minimizeExpectedCost) {
      return probabilities;
    }
    double[] decision = new double[probabilities.length];
    decision[costs.cheapestClass(probabilities)] = 1;
    return decision;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + confidenceRatedTipText(), "confidence", 0, "-confidence"));
    options.add(new Option("\t" + minimizeExpectedCostTipText(), "M", 0, "-M"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    confidenceRated = Utils.getFlag("confidence", options);
    minimizeExpectedCost = Utils.getFlag('M', options);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    if (confidenceRated) {
      options.add("-confidence");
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
