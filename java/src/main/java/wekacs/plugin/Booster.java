package wekacs.plugin;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.SelectedTag;
import weka.core.Tag;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;

/** The boosting loop. Each variant supplies the step from a round to a vote and new weights. */
public abstract class Booster extends CostClassifier {
  private static final long serialVersionUID = 1L;
  private static final int DEFAULT_ROUNDS = 10;

  /** As in AdaBoostM1, a resample that gives no error is drawn again, this many times at most. */
  private static final int MOST_RESAMPLES = 10;

  public static final int START_UNIFORM = 0;
  public static final int START_COST = 1;
  public static final int START_AUTO = 2;
  public static final Tag[] TAGS_START = {
    new Tag(START_UNIFORM, "uniform", "uniform", false),
    new Tag(START_COST, "cost", "cost", false),
    new Tag(START_AUTO, "auto", "auto", false)
  };

  private final int defaultStart;
  private int start;
  private int rounds = DEFAULT_ROUNDS;

  @SuppressWarnings("serial") // Weka's classifiers are serializable; their interface is not.
  private Classifier[] models;

  private double[] votes;

  /** A round's vote, and the next weights before they are scaled to the old total. */
  protected static final class Step {
    final double vote;
    final double[] weights;

    public Step(double vote, double[] weights) {
      this.vote = vote;
      this.weights = weights;
    }
  }

  protected Booster(int defaultStart) {
    super(false);
    this.defaultStart = defaultStart;
    start = defaultStart;
  }

  /** Null ends the boosting. */
  protected abstract Step step(Round round, Costs costs);

  /** The share of its vote that a model casts when it gives these probabilities. */
  protected double voteShare(double[] probabilities) {
    return 1;
  }

  /** Whether the costs count in predicting, and so even where boosting ends with one model. */
  protected boolean decidesByCost() {
    return false;
  }

  @Override
  protected void train(Instances data, Costs costs) throws Exception {
    checkRounds();
    boost(data, costs, start == START_COST);
    // A lone model from a uniform start is just the learner, which knows nothing of the costs.
    if (start == START_AUTO && models.length == 1 && !decidesByCost() && costsDiffer(data, costs)) {
      boost(data, costs, true);
    }
  }

  private static boolean costsDiffer(Instances data, Costs costs) {
    double[] classCosts = costs.classCosts();
    return Arrays.stream(Rows.labels(data)).mapToDouble(k -> classCosts[k]).distinct().count() > 1;
  }

  private void boost(Instances data, Costs costs, boolean fromCosts) throws Exception {
    List<Classifier> kept = new ArrayList<>();
    List<Double> keptVotes = new ArrayList<>();
    Random random = new Random(getSeed());
    double[] weights = firstWeights(data, costs, fromCosts);
    while (kept.size() < rounds) {
      Classifier model = makeCopy(m_Classifier);
      Round round = fit(model, data, weights, random);
      Step step = data.isEmpty() || round.isPerfect() ? null : step(round, costs);
      if (step != null || kept.isEmpty()) {
        kept.add(model);
        keptVotes.add(step == null ? 0 : step.vote);
      }
      if (step == null) {
        break;
      }
      weights = scaled(step.weights, Utils.sum(weights));
    }
    adopt(kept.toArray(new Classifier[0]), keptVotes.stream().mapToDouble(v -> v).toArray());
  }

  private double[] firstWeights(Instances data, Costs costs, boolean fromCosts) {
    double[] weights = Rows.weights(data);
    if (fromCosts) {
      weights = scaled(costs.times(weights, Rows.labels(data)), Utils.sum(weights));
    }
    // AdaBoostM1 turns the weights into probabilities when it resamples.
    return m_Classifier instanceof WeightedInstancesHandler ? weights : scaled(weights, 1);
  }

  private static Round fit(Classifier model, Instances data, double[] weights, Random random)
      throws Exception {
    if (model instanceof WeightedInstancesHandler) {
      if (model instanceof Randomizable) {
        ((Randomizable) model).setSeed(random.nextInt());
      }
      model.buildClassifier(Rows.withWeights(data, weights));
      return new Round(model, data, weights);
    }
    Round round;
    int draws = 0;
    do {
      model.buildClassifier(data.resampleWithWeights(random, weights));
      round = new Round(model, data, weights);
    } while (round.isPerfect() && ++draws < MOST_RESAMPLES);
    return round;
  }

  private static double[] scaled(double[] weights, double total) {
    double sum = Utils.sum(weights);
    double[] result = new double[weights.length];
    for (int row = 0; row < result.length; row++) {
      result[row] = weights[row] * total / sum;
    }
    return result;
  }

  @Override
  protected void adopt(Classifier[] models, double[] votes) {
    if (models.length == 0 || models.length != votes.length) {
      throw new IllegalArgumentException("A booster needs models, and one vote for each.");
    }
    this.models = models.clone();
    this.votes = votes.clone();
  }

  @Override
  protected double[] predict(Instance row, Costs costs) throws Exception {
    return models.length == 1 ? support(row) : Utils.logs2probs(support(row));
  }

  /** The votes summed per predicted class, or the probabilities of a lone model. */
  protected double[] support(Instance row) throws Exception {
    if (models.length == 1) {
      return models[0].distributionForInstance(row);
    }
    double[] tally = new double[row.numClasses()];
    for (int round = 0; round < models.length; round++) {
      double[] probabilities = models[round].distributionForInstance(row);
      tally[Utils.maxIndex(probabilities)] += votes[round] * voteShare(probabilities);
    }
    return tally;
  }

  @Override
  protected String describeModel() {
    if (models.length == 1) {
      return "Boosting ended with one model, which predicts alone.\n\n" + models[0];
    }
    StringBuilder text = new StringBuilder();
    for (int round = 0; round < models.length; round++) {
      String vote = Utils.doubleToString(votes[round], getNumDecimalPlaces());
      text.append("Round " + (round + 1) + ", vote " + vote + "\n\n" + models[round] + "\n");
    }
    return text + "Number of rounds: " + models.length + "\n";
  }

  private void checkRounds() {
    if (rounds < 1) {
      throw new IllegalArgumentException(
          "The number of iterations must be at least 1, not " + rounds + ".");
    }
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\t" + numIterationsTipText() + "\n\t(default 10)", "I", 1, "-I <num>"));
    String startHelp = "\t" + startTipText() + "\n\t(default " + startName(defaultStart) + ")";
    options.add(new Option(startHelp, "start", 1, "-start <auto|uniform|cost>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    rounds = Numbers.option("I", options, DEFAULT_ROUNDS);
    checkRounds();
    String name = Utils.getOption("start", options);
    start = name.isEmpty() ? defaultStart : startNamed(name);
    super.setOptions(options);
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    Collections.addAll(options, "-I", Integer.toString(rounds), "-start", startName(start));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  private static String startName(int start) {
    return TAGS_START[start].getReadable();
  }

  private static int startNamed(String name) {
    for (Tag tag : TAGS_START) {
      if (tag.getReadable().equals(name)) {
        return tag.getID();
      }
    }
    throw new IllegalArgumentException("-start must be auto, uniform or cost, not '" + name + "'.");
  }

  public int getNumIterations() {
    return rounds;
  }

  public void setNumIterations(int rounds) {
    this.rounds = rounds;
  }

  public String numIterationsTipText() {
    return "The largest number of boosting rounds.";
  }

  public SelectedTag getStart() {
    return new SelectedTag(start, TAGS_START);
  }

  public void setStart(SelectedTag start) {
    this.start = startNamed(start.getSelectedTag().getReadable());
  }

  public String startTipText() {
    return "The first round's weights: the instances' own (uniform), or those times the cost. With"
        + " auto they are uniform, but boosting that then ends with one model starts again by cost.";
  }

  public boolean getBalance() {
    return costOptions.getBalance();
  }

  public void setBalance(boolean balance) {
    costOptions.setBalance(balance);
  }

  public String balanceTipText() {
    return CostOptions.BALANCE_TIP;
  }
}
